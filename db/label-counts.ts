import { and, count, desc, eq, lt, or, sql, type SQL } from "drizzle-orm";
import { isVersionLabel, LABELS, matchesLabelSearch, UNSET_LABEL, type LabelKey } from "@/lib/shared/text/labels";
import { containsSubstring } from "./contains-substring";
import { buildExcludedValue, buildUpsertFirstAt, createBulkInsert, type Db } from "./db";
import { fetchRows } from "./fetch-rows";
import { labelCounts, type counts } from "./schema";

const upsertRows = createBulkInsert(labelCounts, (insert) =>
  insert.onConflictDoUpdate({
    target: [labelCounts.project, labelCounts.environment, labelCounts.label, labelCounts.value],
    set: {
      answers: sql`${labelCounts.answers} + ${buildExcludedValue(labelCounts.answers)}`,
      firstAt: buildUpsertFirstAt(labelCounts),
    },
  }),
);

type CountChange = Pick<typeof counts.$inferSelect, LabelKey | "project" | "answers" | "firstAt">;

/** Adds `changes`, whose `answers` may be negative, to the count of each of their label values. */
export async function changeLabelCounts(db: Db, changes: CountChange[]): Promise<void> {
  const rowsByKey = new Map<string, typeof labelCounts.$inferSelect>();
  for (const change of changes) {
    const { project, answers, firstAt } = change;
    for (const { key: label } of LABELS) {
      for (const environment of label === "environment" ? [""] : ["", change.environment]) {
        const value = change[label];
        const emptyRow = { project, environment, label, value, answers: 0, firstAt };
        const row = rowsByKey.getOrInsert([project, environment, label, value].join("\0"), emptyRow);
        row.answers += answers;
        row.firstAt = Math.min(row.firstAt, firstAt);
      }
    }
  }
  await upsertRows(
    db,
    [...rowsByKey.values()].filter(({ answers }) => answers !== 0),
  );
}

/** If `environment` is undefined, all environments are counted. */
export interface LabelScope {
  project: string;
  environment?: string;
  label: LabelKey;
  /** A substring of the value, in any case. */
  search?: string;
}

export type LabelValue = Pick<typeof labelCounts.$inferSelect, "value" | "answers" | "firstAt">;

function matchesSearch(search: string): SQL | undefined {
  const isUnsetMatch = matchesLabelSearch(UNSET_LABEL, search);
  return or(
    containsSubstring(labelCounts.value, search),
    isUnsetMatch ? eq(labelCounts.value, UNSET_LABEL) : undefined,
  );
}

function matchesLabelScope({ project, environment = "", label, search }: LabelScope): SQL | undefined {
  return and(
    eq(labelCounts.project, project),
    eq(labelCounts.environment, label === "environment" ? "" : environment),
    eq(labelCounts.label, label),
    // The expression stops the planner from choosing the index on `answers` for another order.
    sql`(${labelCounts.answers} > 0) is true`,
    search ? matchesSearch(search) : undefined,
  );
}

const valueColumns = { value: labelCounts.value, answers: labelCounts.answers, firstAt: labelCounts.firstAt };

/** Selects a page of a label's values: the latest first if `isVersionLabel`, and otherwise the most frequent first. */
export async function selectLabelValues(db: Db, scope: LabelScope, limit: number, offset = 0): Promise<LabelValue[]> {
  return await fetchRows(
    db
      .select(valueColumns)
      .from(labelCounts)
      .where(matchesLabelScope(scope))
      .orderBy(...(isVersionLabel(scope.label) ? [] : [desc(labelCounts.answers)]), desc(labelCounts.firstAt))
      .limit(limit)
      .offset(offset),
  );
}

/** Its cost grows with the number of values. */
export async function countLabelValues(db: Db, scope: LabelScope): Promise<number> {
  return (await db.select({ total: count() }).from(labelCounts).where(matchesLabelScope(scope)))[0]!.total;
}

export async function selectLabelValue(db: Db, scope: LabelScope, value: string): Promise<LabelValue | undefined> {
  const where = and(matchesLabelScope(scope), eq(labelCounts.value, value));
  return (await db.select(valueColumns).from(labelCounts).where(where))[0];
}

/** Selects the last value that first appeared before `firstAt`. */
export async function selectPreviousValue(db: Db, scope: LabelScope, firstAt: number): Promise<string | undefined> {
  const [row] = await db
    .select(valueColumns)
    .from(labelCounts)
    .where(and(matchesLabelScope(scope), lt(labelCounts.firstAt, firstAt)))
    .orderBy(desc(labelCounts.firstAt))
    .limit(1);
  return row?.value;
}
