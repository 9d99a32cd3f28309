import { and, desc, eq, gt, isNotNull, sql } from "drizzle-orm";
import { createBulkInsert, createPreparedQuery, isInList, toListParameter, type Db } from "./db";
import { buildKeyPrefixCondition } from "./per-trace";
import { answers, feedback, fragments, jobs, spanTraces, unmatchedFeedback } from "./schema";

export const insertSpanTraces = createBulkInsert(spanTraces, (insert) => insert.onConflictDoNothing());

/** Up to `limit` traces that have the span. */
export async function selectTracesOfSpan(db: Db, spanId: string, limit: number): Promise<string[]> {
  const { traceId } = spanTraces;
  const rows = await db.select({ traceId }).from(spanTraces).where(eq(spanTraces.spanId, spanId)).limit(limit);
  return rows.map((row) => row.traceId);
}

const selectSessions = createPreparedQuery((db) =>
  db
    .selectDistinct({ traceId: answers.traceId, sessionId: sql<string>`${answers.sessionId}` })
    .from(answers)
    .where(and(isInList(answers.traceId, "traceIds"), isNotNull(answers.sessionId))),
);

export async function selectSessionIds(db: Db, traceIds: string[]): Promise<{ traceId: string; sessionId: string }[]> {
  return await selectSessions(db).execute({ traceIds: toListParameter(traceIds) });
}

export type SessionAnswer = Pick<typeof answers.$inferSelect, "traceId" | "project" | "sessionId" | "at">;

/** The newest `limit` answers that have a session, of the traces that are indexed under `key`. */
export async function selectSessionAnswers(db: Db, key: string, limit: number): Promise<SessionAnswer[]> {
  const { traceId, project, sessionId, at } = answers;
  return await db
    .select({ traceId, project, sessionId, at })
    .from(spanTraces)
    .innerJoin(answers, eq(traceId, spanTraces.traceId))
    .where(and(eq(spanTraces.spanId, key), isNotNull(sessionId)))
    // An expression, so that the planner starts from `key` and does not scan the index of all answers by time.
    .orderBy(desc(sql`${at} + 0`))
    .limit(limit);
}

export async function selectTraceIdsAfter(db: Db, after: string, limit: number): Promise<string[]> {
  const { traceId } = fragments;
  const rows = await db
    .selectDistinct({ traceId })
    .from(fragments)
    .where(gt(traceId, after))
    .orderBy(traceId)
    .limit(limit);
  return rows.map((row) => row.traceId);
}

type FragmentKey = Pick<typeof fragments.$inferSelect, "traceId" | "seq">;

/** Deletes and inserts the row, because Citus cannot update the distribution column. */
export async function moveFragment(db: Db, from: FragmentKey, to: FragmentKey): Promise<void> {
  const rows = await db
    .delete(fragments)
    .where(and(eq(fragments.traceId, from.traceId), eq(fragments.seq, from.seq)))
    .returning();
  for (const row of rows) await db.insert(fragments).values({ ...row, ...to });
}

/** Deletes what was derived from the fragments under a placeholder trace id. */
export async function resetPlaceholderTrace(db: Db, traceId: string): Promise<void> {
  for (const table of [jobs, feedback, unmatchedFeedback])
    await db.delete(table).where(and(buildKeyPrefixCondition(table), eq(table.traceId, traceId)));
}
