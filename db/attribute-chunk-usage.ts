import { and, eq, sql } from "drizzle-orm";
import { countChunkUsage, USAGE_KINDS, type AnswerChunkUsage, type UsageCounts } from "@/lib/diagnosis/chunk-usage";
import { buildExcludedValue, createBulkInsert, createPreparedQuery, isInList, toListParameter, type Db } from "./db";
import { attributeChunkUsage } from "./schema";

const { project, token, key, retrieved, shown, used, blamed } = attributeChunkUsage;
const matchesKeys = and(
  eq(project, sql.placeholder("project")),
  eq(token, sql.placeholder("token")),
  isInList(key, "keys"),
);

const upsertRows = createBulkInsert(attributeChunkUsage, (insert) =>
  insert.onConflictDoUpdate({
    target: [project, token, key],
    set: Object.fromEntries(
      USAGE_KINDS.map((name) => [
        name,
        sql`${attributeChunkUsage[name]} + ${buildExcludedValue(attributeChunkUsage[name])}`,
      ]),
    ),
  }),
);
const deleteEmptyRows = createPreparedQuery((db) =>
  db.delete(attributeChunkUsage).where(and(matchesKeys, eq(retrieved, 0), eq(blamed, 0))),
);

type RollupAnswer = AnswerChunkUsage & { project: string };

/** Adds the usage of `added` answers to the rollup of the attribute `rollupToken`, and subtracts that of `removed`. */
export async function changeAttributeChunkUsage(
  db: Db,
  rollupToken: string,
  added: RollupAnswer[],
  removed: RollupAnswer[],
): Promise<void> {
  for (const projectName of new Set([...added, ...removed].map((row) => row.project))) {
    const scope = { project: projectName, token: rollupToken };
    const isInProject = (row: RollupAnswer): boolean => row.project === projectName;
    const changes = countChunkUsage(removed.filter(isInProject), countChunkUsage(added.filter(isInProject)), -1);
    const rows = [...changes]
      .filter(([, counts]) => USAGE_KINDS.some((name) => counts[name] !== 0))
      .map(([changedKey, counts]) => ({ ...scope, key: changedKey, ...counts }));
    await upsertRows(db, rows);
    // A key is a hash of a chunk's text, so it must not outlive the answers that refer to it.
    const keys = rows.filter((row) => row.retrieved < 0 || row.blamed < 0).map((row) => row.key);
    if (keys.length > 0) await deleteEmptyRows(db).execute({ ...scope, keys: toListParameter(keys) });
  }
}

const selectRows = createPreparedQuery((db) =>
  db.select({ key, retrieved, shown, used, blamed }).from(attributeChunkUsage).where(matchesKeys),
);

/** Selects the usage of documents or chunks by key. Omits each of `keys` that no answer with the attribute has used. */
export async function selectAttributeChunkUsage(
  db: Db,
  rollup: { project: string; token: string },
  keys: string[],
): Promise<Map<string, UsageCounts>> {
  const rows = await selectRows(db).execute({ ...rollup, keys: toListParameter(keys) });
  return new Map(rows.map(({ key: rowKey, ...counts }) => [rowKey, counts]));
}
