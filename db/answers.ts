import { and, count, eq, getTableColumns, gt, gte, inArray, sql } from "drizzle-orm";
import type { ScoreScope } from "@/lib/ingest/scores/score-scope";
import { changeCounts } from "./counts";
import { buildExcludedValue, createBulkInsert, createPreparedQuery, isInList, toListParameter, type Db } from "./db";
import { createAnswerDelete } from "./delete-by-answer";
import { fetchRows } from "./fetch-rows";
import { deleteModelJobs, enqueueModelJobs, type PriorityClass } from "./model-jobs";
import { answers, DIMENSIONS } from "./schema";
import { unindexWords } from "./search";

export type AnswerRow = typeof answers.$inferSelect;
/** A row to write. `modelPriority` queues the answer for the model. If it is null, `upsertAnswer` dequeues it. */
export type NewAnswerRow = AnswerRow & { modelPriority?: PriorityClass | null };

const hasTraceId = eq(answers.traceId, sql.placeholder("traceId"));
const selectRows = createPreparedQuery((db) => db.select().from(answers).where(hasTraceId));

/** Oldest first. */
export async function selectAnswersOfTrace(db: Db, traceId: string): Promise<AnswerRow[]> {
  return (await selectRows(db).execute({ traceId })).sort((a, b) => a.at - b.at);
}

const selectRowsOfTraces = createPreparedQuery((db) =>
  db.select().from(answers).where(isInList(answers.traceId, "traceIds")),
);

/** Like `selectAnswersOfTrace`, for many traces. Omits a trace that has no answer. */
export async function selectAnswersByTrace(db: Db, traceIds: string[]): Promise<Map<string, AnswerRow[]>> {
  const rows = await selectRowsOfTraces(db).execute({ traceIds: toListParameter(traceIds) });
  return Map.groupBy(
    rows.sort((a, b) => a.at - b.at),
    (row) => row.traceId,
  );
}

const hasAnswerId = and(hasTraceId, eq(answers.id, sql.placeholder("id")));
const selectRow = createPreparedQuery((db) => db.select().from(answers).where(hasAnswerId));

/** Takes an answer's id, or a bare trace id for all of the trace's answers. */
export async function selectAnswersById(db: Db, id: string): Promise<AnswerRow[]> {
  const traceId = id.slice(0, 32);
  return traceId === id ? selectAnswersOfTrace(db, traceId) : await selectRow(db).execute({ traceId, id });
}

/** Takes an answer's id, or a bare trace id for the trace's first answer. */
export async function selectAnswer(db: Db, id: string): Promise<AnswerRow | undefined> {
  return (await selectAnswersById(db, id))[0];
}

export async function selectAnswersByTimestamp(db: Db, timestamps: number[]): Promise<AnswerRow[]> {
  return await fetchRows(db.select().from(answers).where(inArray(answers.at, timestamps)));
}

const selectDigestRows = createPreparedQuery((db) =>
  db.select({ id: answers.id, inputDigest: answers.inputDigest }).from(answers).where(hasTraceId),
);

export async function selectInputDigests(db: Db, traceId: string): Promise<Pick<AnswerRow, "id" | "inputDigest">[]> {
  return await selectDigestRows(db).execute({ traceId });
}

const { project, isSecondary, voteScope } = answers;
const selectScopeRows = createPreparedQuery((db) =>
  db.select({ id: answers.id, project, isSecondary, voteScope }).from(answers).where(hasTraceId),
);

export async function selectScoreScopes(db: Db, traceId: string): Promise<(ScoreScope & { id: string })[]> {
  return await selectScopeRows(db).execute({ traceId });
}

const selectTimestampRows = createPreparedQuery((db) =>
  db
    .select({ at: answers.at })
    .from(answers)
    .where(isInList(answers.at, "timestamps"))
    .groupBy(answers.at)
    .having(gt(count(), sql.placeholder("answerCount"))),
);

/** Those of the timestamps of `rows` that more than `answerCount` stored answers have. */
export async function selectUsedTimestamps(
  db: Db,
  rows: Pick<AnswerRow, "at">[],
  answerCount: number,
): Promise<Set<number>> {
  const timestamps = toListParameter(rows.map(({ at }) => at));
  return new Set((await selectTimestampRows(db).execute({ timestamps, answerCount })).map(({ at }) => at));
}

/**
 * Increases the `at` of each of `rows` until it is unused. The step grows exponentially, so 1,000 answers with one
 * timestamp need few attempts.
 */
export async function assignUniqueTimestamps(db: Db, rows: Pick<AnswerRow, "at">[]): Promise<void> {
  const assigned = new Set<number>();
  for (let pendingRows = rows, step = 1; pendingRows.length > 0; step *= 4) {
    const used = await selectUsedTimestamps(db, pendingRows, 0);
    const collidingRows: typeof rows = [];
    for (const row of pendingRows) {
      if (used.has(row.at) || assigned.has(row.at)) collidingRows.push(row);
      else assigned.add(row.at);
    }
    for (const row of collidingRows) row.at += 1 + Math.floor(Math.random() * step);
    pendingRows = collidingRows;
  }
}

const { traceId: _traceId, id: _id, ...valueColumns } = getTableColumns(answers);

const upsertRows = createBulkInsert(answers, (insert) =>
  insert.onConflictDoUpdate({
    target: [answers.traceId, answers.id],
    set: Object.fromEntries(Object.entries(valueColumns).map(([name, column]) => [name, buildExcludedValue(column)])),
  }),
);

/** Does not update the counts: the caller calls `changeCounts` once for all its rows. */
export async function insertAnswers(db: Db, rows: NewAnswerRow[]): Promise<void> {
  await upsertRows(db, rows);
  await enqueueModelJobs(db, rows);
}

/** The columns that rollups depend on and that can change without a new analysis. */
const COUNTED_COLUMNS = [...DIMENSIONS, "cost", "faultyChunkKey"] as const;

/** Writes `row` and updates the counts. `previous` is the row that it replaces. */
export async function upsertAnswer(db: Db, row: NewAnswerRow, previous?: AnswerRow): Promise<void> {
  await insertAnswers(db, [row]);
  if (row.modelPriority === null) await deleteModelJobs(db, [row]);
  if (previous && COUNTED_COLUMNS.every((name) => previous[name] === row[name])) return;
  await changeCounts(db, [row], previous ? [previous] : []);
}

const deleteRows = createAnswerDelete(answers);

/** Does not update the counts: the caller calls `changeCounts`. */
export async function deleteAnswers(db: Db, rows: AnswerRow[]): Promise<void> {
  await deleteRows(db, rows);
  await deleteModelJobs(db, rows);
  await unindexWords(db, rows);
}

/** The first `limit` answers after the id `after`, in the order of the primary key. */
export async function selectCheckersAfter(
  db: Db,
  after: string,
  limit: number,
): Promise<Pick<AnswerRow, "traceId" | "id" | "project" | "checker">[]> {
  const { traceId, id, project, checker } = answers;
  return await db
    .select({ traceId, id, project, checker })
    .from(answers)
    .where(and(gte(traceId, after.slice(0, 32)), gt(id, after)))
    .orderBy(traceId, id)
    .limit(limit);
}
