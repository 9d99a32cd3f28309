import { and, eq, gte, lt } from "drizzle-orm";
import { TEXT_KEY_BYTES, type Fragment } from "@/lib/ingest/otlp/fragment";
import { NO_PROJECT } from "@/lib/ingest/otlp/pack-batch";
import { selectAnswersByTrace, type AnswerRow } from "./answers";
import { changeCounts } from "./counts";
import { createPreparedQuery, isInList, toListParameter, type Db } from "./db";
import { splitHex, type StoredFragment } from "./fragments";
import { buildKeyPrefixCondition, PER_TRACE_TABLES } from "./per-trace";
import { evalResults, fragments } from "./schema";
import { unindexWords } from "./search";
import { addToTotal } from "./settings";
import { markTextsForDeletion } from "./texts";
import { lockAllWrites } from "./transaction";

const deleteStatements = PER_TRACE_TABLES.map((table) => ({
  statement: createPreparedQuery((db) =>
    db.delete(table).where(and(buildKeyPrefixCondition(table), isInList(table.traceId, "traceIds"))),
  ),
  survivesExpiry: table === (evalResults as object),
}));
const selectFragmentKeys = createPreparedQuery((db) => {
  const { traceId, project, spanIds, textKeys } = fragments;
  return db.select({ traceId, project, spanIds, textKeys }).from(fragments).where(isInList(traceId, "traceIds"));
});

/** Deletes traces, their derived rows, votes and reviews. With `isExpiry`, their eval results stay in their runs. */
export async function deleteTraceRows(db: Db, ids: string[], isExpiry: boolean): Promise<AnswerRow[]> {
  lockAllWrites(db);
  const traceIds = toListParameter(ids);
  const fragmentRows = await selectFragmentKeys(db).execute({ traceIds });
  let spanCount = 0;
  for (const [project, rows] of Map.groupBy(fragmentRows, (row) => row.project)) {
    for (const traceRows of Map.groupBy(rows, (row) => row.traceId).values())
      spanCount += new Set(traceRows.flatMap(({ spanIds }) => splitHex(spanIds, 8))).size;
    await markTextsForDeletion(
      db,
      project,
      rows.flatMap(({ textKeys }) => splitHex(textKeys, TEXT_KEY_BYTES)),
    );
  }
  const answers = [...(await selectAnswersByTrace(db, ids)).values()].flat();
  await unindexWords(db, answers);
  await changeCounts(db, [], answers);
  for (const { statement, survivesExpiry } of deleteStatements)
    if (!(isExpiry && survivesExpiry)) await statement(db).execute({ traceIds });
  await addToTotal(db, "spans", -spanCount);
  await addToTotal(db, "answers", -answers.length);
  return answers;
}

/** Overwrites the `stored` fragment with `replacement`, which has the same spans. */
export async function replaceFragment(
  db: Db,
  id: string,
  stored: StoredFragment,
  replacement: Fragment,
): Promise<void> {
  await markTextsForDeletion(db, stored.project, stored.textKeys);
  await db
    .update(fragments)
    .set({ body: Buffer.from(replacement.body), textKeys: Buffer.from(replacement.textKeys.join(""), "hex") })
    .where(and(eq(fragments.traceId, id), eq(fragments.seq, stored.seq)));
}

export async function selectTraceIdsByPrefix(db: Db, project: string, prefix: string): Promise<string[]> {
  const rows = await db
    .selectDistinct({ traceId: fragments.traceId })
    .from(fragments)
    .where(and(eq(fragments.project, project), gte(fragments.traceId, prefix), lt(fragments.traceId, `${prefix}g`)));
  return rows.map((row) => row.traceId);
}

/**
 * Replaces the fragments of `project` in a trace with `empty`. A trace's revision is its number of fragments, so they
 * cannot be deleted.
 */
export async function clearProjectFragments(db: Db, id: string, project: string, empty: Fragment): Promise<void> {
  const matchesFragments = and(eq(fragments.traceId, id), eq(fragments.project, project));
  const rows = await db.select({ spanIds: fragments.spanIds }).from(fragments).where(matchesFragments);
  await addToTotal(db, "spans", -new Set(rows.flatMap(({ spanIds }) => splitHex(spanIds, 8))).size);
  const noBytes = Buffer.alloc(0);
  await db
    .update(fragments)
    .set({ project: NO_PROJECT, body: Buffer.from(empty.body), spanIds: noBytes, textKeys: noBytes })
    .where(matchesFragments);
}
