import { and, count, eq, gte, lt, max, min, sql, sum, type Column, type SQL } from "drizzle-orm";
import { UNKNOWN_AMOUNT } from "@/lib/pipeline/views/cost";
import type { ScopedFilter } from "@/lib/pipeline/views/filter";
import { formatIsoTime } from "@/lib/shared/text/format";
import { LABELS, type LabelKey } from "@/lib/shared/text/labels";
import { findRollup, selectUsableRollups, type Rollup } from "./attribute-rollups";
import { GROUPING_COLUMNS, matchesAttributeScope, matchesOneOf, type DimensionCount } from "./counts";
import type { Db } from "./db";
import { fetchRows } from "./fetch-rows";
import { answers, DIMENSIONS, usageCounts, type Dimension } from "./schema";
import { BUCKET_RATIO, USAGE_ROLLUPS } from "./usage-counts";

type UsageFilter = ScopedFilter & { project: string; environment: string };
export type UsageColumn = Exclude<LabelKey, "environment"> | "day";

/** One bucket of the histogram of the answers whose grouping column has the value `name`. */
export type UsageBucket = Pick<
  typeof usageCounts.$inferSelect,
  "bucket" | "timed" | "durationUs" | "priced" | "cost"
> & { name: string };

async function selectFromRollup(
  db: Db,
  filter: UsageFilter,
  [rollup, omittedColumns]: Rollup,
  groupBy?: UsageColumn,
): Promise<UsageBucket[]> {
  const { project, from, to } = filter;
  // A rollup that keeps no column but `groupBy` has one row for each bucket, and grouping would double the cost.
  const isGrouped = [...LABELS.map(({ key }) => key), "day" as const].every(
    (name) => name === "environment" || name === groupBy || omittedColumns.includes(name),
  );
  const sumColumn = (column: Column): SQL<number> => (isGrouped ? sql`${column}` : sum(column)).mapWith(Number);
  return await fetchRows(
    db
      .select({
        name: groupBy ? usageCounts[groupBy] : sql<string>`''`,
        bucket: usageCounts.bucket,
        timed: sumColumn(usageCounts.timed),
        durationUs: sumColumn(usageCounts.durationUs),
        priced: sumColumn(usageCounts.priced),
        cost: sumColumn(usageCounts.cost),
      })
      .from(usageCounts)
      .where(
        and(
          eq(usageCounts.rollup, rollup),
          eq(usageCounts.project, project),
          ...omittedColumns.map((name) => eq(usageCounts[name], "")),
          from ? gte(usageCounts.day, from) : undefined,
          to ? lt(usageCounts.day, to) : undefined,
          ...LABELS.map(({ key }) => (filter[key] === undefined ? undefined : eq(usageCounts[key], filter[key]))),
          matchesOneOf(usageCounts, filter),
        ),
      )
      .groupBy(...(isGrouped ? [] : [...(groupBy ? [usageCounts[groupBy]] : []), usageCounts.bucket])),
  );
}

/**
 * Computes the same histogram from the rows of `answers`, split by `dimensions` too, in order of first appearance. Its
 * cost grows with the number of matches.
 */
export async function scanUsage<K extends Dimension>(
  db: Db,
  filter: UsageFilter,
  groupBy?: UsageColumn,
  dimensions: K[] = [],
): Promise<(UsageBucket & DimensionCount<K>)[]> {
  const { durationUs, cost } = answers;
  const logRatio = sql.raw(String(Math.log(BUCKET_RATIO)));
  const bucket = sql`case when ${durationUs} > 0 then floor(ln(${durationUs}) / ${logRatio}) else 0 end`;
  const sumKnown = (column: typeof cost | typeof durationUs, term: SQL): SQL<number> =>
    sum(sql`case when ${column} = ${UNKNOWN_AMOUNT} then 0 else ${term} end`).mapWith(Number);
  const group = groupBy && sql`${GROUPING_COLUMNS[groupBy]}`;
  const rows = await fetchRows(
    db
      .select({
        ...Object.fromEntries(dimensions.map((name) => [name, answers[name]])),
        answers: count(),
        firstAt: min(answers.at),
        lastAt: max(answers.at),
        name: sql<string>`${group ?? sql`''`}`,
        bucket: sql`${bucket}`.mapWith(Number),
        timed: sumKnown(durationUs, sql`1`),
        durationUs: sumKnown(durationUs, sql`${durationUs}`),
        priced: sumKnown(cost, sql`1`),
        cost: sumKnown(cost, sql`${cost}`),
      })
      .from(answers)
      .where(await matchesAttributeScope(db, filter))
      .groupBy(...(group ? [group] : []), bucket, ...dimensions.map((name) => answers[name]))
      .orderBy(min(answers.at)),
  );
  if (groupBy === "day") for (const row of rows) row.name = formatIsoTime(row.firstAt!).slice(0, 10);
  return rows as (UsageBucket & DimensionCount<K>)[];
}

/** False if `filter` has a dimension that can change after analysis, because no rollup of usage has those. */
export function hasUsageColumns(filter: UsageFilter): boolean {
  const isLabel = (name: string): boolean => name === "project" || LABELS.some(({ key }) => key === name);
  return DIMENSIONS.every((name) => filter[name] === undefined || isLabel(name));
}

/** Returns null unless `hasUsageColumns(filter)`. */
export async function selectUsage(db: Db, filter: UsageFilter, groupBy?: UsageColumn): Promise<UsageBucket[] | null> {
  if (!hasUsageColumns(filter)) return null;
  const rollup = findRollup(await selectUsableRollups(db, filter, USAGE_ROLLUPS), filter, [groupBy]);
  return await (rollup ? selectFromRollup(db, filter, rollup, groupBy) : scanUsage(db, filter, groupBy));
}
