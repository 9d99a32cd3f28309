import { and, eq, inArray, isNotNull, isNull, like, ne, type SQL } from "drizzle-orm";
import { hasAttributeFilter, type ScopedFilter } from "@/lib/pipeline/views/filter";
import { listAttributeTokens } from "./attribute-filter";
import type { Db } from "./db";
import { answers, attributeRollups, counts, usageCounts } from "./schema";
import { setSetting } from "./settings";

export type RollupColumn = "day" | "release" | "route" | "promptVersion" | "model";
/** The value of the column `rollup`, and the columns that are empty in its rows. */
export type Rollup = [name: string, omittedColumns: readonly RollupColumn[]];
export type AttributeRollupRow = typeof attributeRollups.$inferSelect;

/** The rollups of `counts` and of `usage_counts` that count only the answers with the attribute `token`. */
const listAttributeRollups = (token: string): Rollup[] => [
  [`${token}:release`, ["day", "route", "promptVersion", "model"]],
  [`${token}:labels`, ["day", "release"]],
  [`${token}:day+release`, ["route", "promptVersion", "model"]],
];

export type RollupMembership = Partial<Pick<typeof answers.$inferSelect, "rollupTokens">> & { expired?: true };

/**
 * Groups `added` and `removed` answers by the rollups that count them: all of them for `commonRollups`, and for the
 * rollups of an attribute those that list its token and have not expired.
 */
export function groupByRollups<Row extends RollupMembership>(
  commonRollups: Rollup[],
  added: Row[],
  removed: Row[],
): { token: string; rollups: Rollup[]; added: Row[]; removed: Row[] }[] {
  const groups = new Map([["", { token: "", rollups: commonRollups, added, removed }]]);
  for (const [side, rows] of [["added", added] as const, ["removed", removed] as const])
    for (const row of rows)
      for (const token of (!row.expired && row.rollupTokens) || [])
        groups
          .getOrInsertComputed(token, () => ({ token, rollups: listAttributeRollups(token), added: [], removed: [] }))
          [side].push(row);
  return [...groups.values()];
}

const matchesKey = (project: string, token: string): ReturnType<typeof and> =>
  and(eq(attributeRollups.project, project), eq(attributeRollups.token, token));

/** Selects the token of the only attribute of `filter`, if that attribute has complete rollups. */
export async function selectCompleteRollupToken(db: Db, filter: ScopedFilter): Promise<string | undefined> {
  const [token, secondToken] = listAttributeTokens(filter);
  if (!token || secondToken || filter.project === undefined) return undefined;
  const [row] = await db
    .select({ token: attributeRollups.token })
    .from(attributeRollups)
    .where(and(matchesKey(filter.project, token), isNull(attributeRollups.backfill)));
  return row?.token;
}

/** SQL condition: the rollups of `token` count the answer. It needs no postings from the text index. */
export const matchesRollupToken = (token: string): SQL => like(answers.rollupTokens, `%${token}%`);

/**
 * Selects the rollups that count exactly the answers with the attributes of `filter`. The result is `commonRollups` if
 * it has no attribute, and empty if the answers must be counted row by row.
 */
export async function selectUsableRollups(db: Db, filter: ScopedFilter, commonRollups: Rollup[]): Promise<Rollup[]> {
  if (!hasAttributeFilter(filter)) return commonRollups;
  const token = await selectCompleteRollupToken(db, filter);
  return token ? listAttributeRollups(token) : [];
}

/** Finds the first of `rollups` that has the columns of `groupBy` and those that `filter` restricts. */
export function findRollup(rollups: Rollup[], filter: ScopedFilter, groupBy: unknown[]): Rollup | undefined {
  const isRequired = (name: RollupColumn): boolean =>
    groupBy.includes(name) || (name === "day" ? Boolean(filter.from || filter.to) : filter[name] !== undefined);
  return rollups.find(([, omittedColumns]) => !omittedColumns.some(isRequired));
}

/** Selects the tokens of the attributes of `project` that have rollups, complete or not. */
export async function selectRollupTokens(db: Db, project: string): Promise<Set<string>> {
  const { token } = attributeRollups;
  const rows = await db.select({ token }).from(attributeRollups).where(eq(attributeRollups.project, project));
  return new Set(rows.map((row) => row.token));
}

export async function insertAttributeRollup(db: Db, row: AttributeRollupRow): Promise<void> {
  await db.insert(attributeRollups).values(row).onConflictDoNothing();
}

export async function selectIncompleteRollup(db: Db): Promise<AttributeRollupRow | undefined> {
  return (await db.select().from(attributeRollups).where(isNotNull(attributeRollups.backfill)).limit(1))[0];
}

export async function updateRollupBackfill(db: Db, { project, token, backfill }: AttributeRollupRow): Promise<void> {
  await db.update(attributeRollups).set({ backfill }).where(matchesKey(project, token));
}

/** Selects the complete rollups whose answers have all been deleted. */
export async function selectEmptyRollups(db: Db): Promise<AttributeRollupRow[]> {
  const emptyRollups: AttributeRollupRow[] = [];
  for (const rollup of await db.select().from(attributeRollups).where(isNull(attributeRollups.backfill))) {
    const [name] = listAttributeRollups(rollup.token)[0]!;
    const nonEmptyRows = await db
      .select({ answers: counts.answers })
      .from(counts)
      .where(
        and(eq(counts.rollup, name), eq(counts.day, ""), eq(counts.project, rollup.project), ne(counts.answers, 0)),
      )
      .limit(1);
    if (nonEmptyRows.length === 0) emptyRollups.push(rollup);
  }
  return emptyRollups;
}

/** A token is a hash of a user id or a metadata value, so it must not outlive an erasure. */
export async function deleteEmptyRollups(db: Db): Promise<void> {
  for (const { project, token } of await selectEmptyRollups(db)) {
    await db.delete(attributeRollups).where(matchesKey(project, token));
    const names = listAttributeRollups(token).map(([name]) => name);
    for (const table of [counts, usageCounts])
      await db.delete(table).where(and(inArray(table.rollup, names), eq(table.project, project)));
  }
  await setSetting(db, "lastDeletionAt", Date.now());
}
