import { and, between, desc, eq, sql } from "drizzle-orm";
import type { CallFingerprint } from "@/lib/assembly/call-fingerprints";
import { buildPlaceholders, createPreparedQuery, isInList, toListParameter, type Db } from "./db";
import { answers, standaloneLlmCalls } from "./schema";

const { placeholder } = sql;

const insertRow = createPreparedQuery((db) =>
  db.insert(standaloneLlmCalls).values(buildPlaceholders(standaloneLlmCalls)).onConflictDoNothing(),
);

export async function insertStandaloneCall(db: Db, traceId: string, mark: CallFingerprint): Promise<void> {
  await insertRow(db).execute({ traceId, ...mark, copy: false });
}

const selectRow = createPreparedQuery((db) =>
  db
    .select()
    .from(standaloneLlmCalls)
    .where(eq(standaloneLlmCalls.traceId, placeholder("traceId"))),
);

export async function isMarkedDuplicate(db: Db, traceId: string): Promise<boolean> {
  return (await selectRow(db).execute({ traceId }))[0]?.copy ?? false;
}

const selectByKeys = createPreparedQuery((db) =>
  db
    .select()
    .from(standaloneLlmCalls)
    .where(
      and(
        isInList(standaloneLlmCalls.key, "keys"),
        between(standaloneLlmCalls.start, placeholder("from"), placeholder("to")),
      ),
    ),
);

/** Selects the standalone calls that have the key of one of `calls`, and started in the time range of all `calls`. */
export async function selectCandidateCalls(
  db: Db,
  calls: CallFingerprint[],
): Promise<(typeof standaloneLlmCalls.$inferSelect)[]> {
  if (calls.length === 0) return [];
  return await selectByKeys(db).execute({
    keys: toListParameter(calls.map(({ key }) => key)),
    from: calls.reduce((earliest, { start }) => Math.min(earliest, start), Infinity) - 1_000_000,
    to: calls.reduce((latest, { end }) => Math.max(latest, end), 0),
  });
}

export async function markDuplicateCall(db: Db, traceId: string): Promise<void> {
  await db.update(standaloneLlmCalls).set({ copy: true }).where(eq(standaloneLlmCalls.traceId, traceId));
}

const selectBefore = createPreparedQuery((db) =>
  db
    .select({ traceId: answers.traceId, callKey: standaloneLlmCalls.key })
    .from(answers)
    .leftJoin(standaloneLlmCalls, eq(standaloneLlmCalls.traceId, answers.traceId))
    .where(
      and(eq(answers.project, placeholder("project")), between(answers.at, placeholder("from"), placeholder("to"))),
    )
    .orderBy(desc(answers.at))
    .limit(8),
);

/**
 * Of the last 8 answers that started in the minute before `to`, returns the trace ids of those that are not standalone
 * calls.
 */
export async function selectRecentPipelineTraceIds(db: Db, project: string, to: number): Promise<string[]> {
  const rows = await selectBefore(db).execute({ project, from: to - 60_000_000, to });
  return rows.flatMap(({ traceId, callKey }) => (callKey === null ? traceId : []));
}
