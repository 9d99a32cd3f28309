import { sql } from "drizzle-orm";
import { UNKNOWN_AMOUNT } from "@/lib/pipeline/views/cost";
import { formatIsoTime } from "@/lib/shared/text/format";
import type { LabelKey } from "@/lib/shared/text/labels";
import { groupByRollups, type RollupColumn, type RollupMembership } from "./attribute-rollups";
import { buildExcludedValue, createBulkInsert, type Db } from "./db";
import { USAGE_KEY, usageCounts, type answers } from "./schema";

const LABELS = ["route", "promptVersion", "model"] as const;
/** The columns that each rollup omits, smallest rollup first. There are few, because each costs a write per answer. */
export const USAGE_ROLLUPS = Object.entries<readonly RollupColumn[]>({
  release: ["day", ...LABELS],
  day: ["release", ...LABELS],
  labels: ["day", "release"],
  "day+release+labels": [],
});

/** The ratio of a bucket's bounds, and therefore the greatest relative error of a percentile. */
export const BUCKET_RATIO = 1.05;
const getDurationBucket = (durationUs: number): number =>
  durationUs > 0 ? Math.floor(Math.log(durationUs) / Math.log(BUCKET_RATIO)) : 0;

const SUM_COLUMNS = ["timed", "durationUs", "priced", "cost"] as const;

const upsertRows = createBulkInsert(usageCounts, (insert) =>
  insert.onConflictDoUpdate({
    target: USAGE_KEY.map((name) => usageCounts[name]),
    set: Object.fromEntries(
      SUM_COLUMNS.map((name) => [name, sql`${usageCounts[name]} + ${buildExcludedValue(usageCounts[name])}`]),
    ),
  }),
);

type UsageRow = typeof usageCounts.$inferSelect;
type MeteredAnswer = Pick<typeof answers.$inferSelect, LabelKey | "project" | "at" | "durationUs" | "cost"> &
  RollupMembership;

function buildUsageRow(answer: MeteredAnswer, sign: 1 | -1): UsageRow {
  const { project, environment, release, route, promptVersion, model, durationUs, cost } = answer;
  const [timed, priced] = [durationUs === UNKNOWN_AMOUNT ? 0 : sign, cost === UNKNOWN_AMOUNT ? 0 : sign];
  return {
    rollup: "",
    project,
    environment,
    day: formatIsoTime(answer.at).slice(0, 10),
    release,
    promptVersion,
    route,
    model,
    bucket: getDurationBucket(durationUs),
    timed,
    durationUs: timed * durationUs,
    priced,
    cost: priced * cost,
  };
}

/** Sums the `rows` that share a key, and omits the results that change nothing. */
function mergeUsageRows(rows: UsageRow[]): UsageRow[] {
  const rowsByKey = new Map<string, UsageRow>();
  for (const row of rows) {
    const merged = rowsByKey.getOrInsert(USAGE_KEY.map((name) => row[name]).join("\0"), row);
    if (merged !== row) for (const name of SUM_COLUMNS) merged[name] += row[name];
  }
  return [...rowsByKey.values()].filter((row) => SUM_COLUMNS.some((name) => row[name] !== 0));
}

export async function changeUsageCounts(db: Db, added: MeteredAnswer[], removed: MeteredAnswer[]): Promise<void> {
  const rows = groupByRollups(USAGE_ROLLUPS, added, removed).flatMap((group) => {
    const changes = mergeUsageRows([
      ...group.added.map((row) => buildUsageRow(row, 1)),
      ...group.removed.map((row) => buildUsageRow(row, -1)),
    ]);
    return group.rollups.flatMap(([rollup, omittedColumns]) => {
      const emptyColumns = Object.fromEntries(omittedColumns.map((name) => [name, ""]));
      return mergeUsageRows(changes.map((change) => ({ ...change, ...emptyColumns, rollup })));
    });
  });
  await upsertRows(db, rows);
}
