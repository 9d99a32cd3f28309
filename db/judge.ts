import { and, desc, eq, isNotNull, sql } from "drizzle-orm";
import { MODEL_CAUSES, type ModelCause, type Prediction } from "@/lib/diagnosis/diagnoser";
import { createPreparedQuery, hasChangedRows, type Db } from "./db";
import { enqueueJob } from "./jobs";
import { judgements, judges } from "./schema";

export type Judgement = typeof judgements.$inferSelect;
export type JudgeRow = typeof judges.$inferSelect;

interface AnswerKey {
  traceId: string;
  id: string;
  revision: number;
}

const hasTraceId = eq(judgements.traceId, sql.placeholder("traceId"));
const selectRow = createPreparedQuery((db) =>
  db
    .select()
    .from(judgements)
    .where(and(hasTraceId, eq(judgements.answerId, sql.placeholder("id")))),
);
const markStale = createPreparedQuery((db) =>
  db
    .update(judgements)
    .set({ state: "stale", diagnosis: sql`null` })
    .where(and(hasTraceId, eq(judgements.answerId, sql.placeholder("id")), isNotNull(judgements.prediction))),
);

/** The judgement of any revision of an answer. */
export async function selectLatestJudgement(db: Db, { traceId, id }: AnswerKey): Promise<Judgement | undefined> {
  return (await selectRow(db).execute({ traceId, id }))[0];
}

export async function selectJudgement(db: Db, answer: AnswerKey): Promise<Judgement | undefined> {
  const judgement = await selectLatestJudgement(db, answer);
  return judgement?.revision === answer.revision ? judgement : undefined;
}

/** The LLM's cause for an answer. Undefined if it gave none, or if the trace decided the cause. */
export async function selectLlmCause(db: Db, answer: AnswerKey): Promise<ModelCause | undefined> {
  const judgement = await selectJudgement(db, answer);
  return MODEL_CAUSES.find((cause) => cause === (judgement?.cause ?? judgement?.result?.cause));
}

export async function upsertJudgement(db: Db, row: Judgement): Promise<void> {
  // Citus refuses to set the distribution column.
  const { traceId: _traceId, ...values } = row;
  await db
    .insert(judgements)
    .values(row)
    .onConflictDoUpdate({ target: [judgements.traceId, judgements.answerId], set: values });
}

/** A new analysis can change an answer's text, rules or facts, so its LLM diagnosis must be rebuilt. */
export async function markJudgementStale(db: Db, { traceId, id }: AnswerKey): Promise<void> {
  if (hasChangedRows(await markStale(db).execute({ traceId, id })))
    await enqueueJob(db, "staleJudgement", { traceId, id });
}

export async function selectCachedPrediction(
  db: Db,
  { project, digest, version }: { project: string; digest: string; version: string },
): Promise<Prediction | null> {
  const [row] = await db
    .select({ prediction: judgements.prediction })
    .from(judgements)
    .where(and(eq(judgements.project, project), eq(judgements.digest, digest), eq(judgements.version, version)))
    .limit(1);
  return row?.prediction ?? null;
}

/** Skipped ones come newest first, and the others oldest first. */
export async function selectJudgements(
  db: Db,
  project: string,
  state: Judgement["state"],
  limit: number,
): Promise<Pick<Judgement, "answerId" | "errorMessage" | "at">[]> {
  return await db
    .select({ answerId: judgements.answerId, errorMessage: judgements.errorMessage, at: judgements.at })
    .from(judgements)
    .where(and(eq(judgements.project, project), eq(judgements.state, state)))
    .orderBy(state === "skipped" ? desc(judgements.at) : judgements.at)
    .limit(limit);
}

export async function deleteJudgement(db: Db, answerId: string): Promise<void> {
  await db
    .delete(judgements)
    .where(and(eq(judgements.traceId, answerId.slice(0, 32)), eq(judgements.answerId, answerId)));
}

/** Returns the project's judge state. `calls` is 0 unless the stored row is from the current UTC day. */
export async function selectJudge(db: Db, project: string): Promise<JudgeRow> {
  const [row] = await db.select().from(judges).where(eq(judges.project, project));
  const day = new Date().toISOString().slice(0, 10);
  const defaultRow = {
    project,
    succeededAt: null,
    failures: 0,
    error: null,
    failedWith: null,
    retryAt: 0,
    verifiedWith: null,
  };
  return { ...(row ?? defaultRow), day, calls: row?.day === day ? row.calls : 0 };
}

export async function upsertJudge(db: Db, row: JudgeRow): Promise<void> {
  await db.insert(judges).values(row).onConflictDoUpdate({ target: judges.project, set: row });
}
