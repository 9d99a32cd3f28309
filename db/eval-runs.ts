import { and, desc, eq, gt, lt, sql } from "drizzle-orm";
import type { EvalResult } from "@/lib/pipeline/views/eval-result";
import type { AnswerRow } from "./answers";
import { isInList, toListParameter, buildPlaceholders, createPreparedQuery, type Db } from "./db";
import { evalResults, evalRuns } from "./schema";
import { incrementRevision } from "./settings";

export type EvalRunRow = typeof evalRuns.$inferSelect;
export type EvalRunSummary = Pick<EvalRunRow, "summary" | "caseSet">;
type ResultRow = typeof evalResults.$inferSelect;

const insertResult = createPreparedQuery((db) =>
  db.insert(evalResults).values(buildPlaceholders(evalResults)).onConflictDoNothing(),
);
const matchesRun = (project: string, id: string): ReturnType<typeof and> =>
  and(eq(evalRuns.project, project), eq(evalRuns.id, id));
const matchesRunResults = (project: string, id: string): ReturnType<typeof and> =>
  and(eq(evalResults.project, project), eq(evalResults.runId, id));

export async function selectRun(db: Db, project: string, id: string): Promise<EvalRunRow | undefined> {
  return (await db.select().from(evalRuns).where(matchesRun(project, id)))[0];
}

/** Newest first. */
export async function selectRuns(db: Db, project: string, limit: number, before?: number): Promise<EvalRunRow[]> {
  const where = and(eq(evalRuns.project, project), before === undefined ? undefined : lt(evalRuns.at, before));
  return await db.select().from(evalRuns).where(where).orderBy(desc(evalRuns.at)).limit(limit);
}

/** The latest runs before `at` that can be a baseline. Retention in version 0.1.0 left runs with no results. */
export async function selectEarlierRuns(db: Db, { project, at, k }: EvalRunRow, limit: number): Promise<EvalRunRow[]> {
  const isCandidate = and(eq(evalRuns.project, project), lt(evalRuns.at, at), eq(evalRuns.k, k));
  const runs: EvalRunRow[] = [];
  // Not a join, which Citus refuses between these tables.
  for (let offset = 0; runs.length < limit; offset += limit) {
    const page = await db
      .select()
      .from(evalRuns)
      .where(isCandidate)
      .orderBy(desc(evalRuns.at))
      .limit(limit)
      .offset(offset);
    for (const run of page) {
      const results = await db
        .select({ runId: evalResults.runId })
        .from(evalResults)
        .where(matchesRunResults(project, run.id))
        .limit(1);
      if (results.length > 0) runs.push(run);
    }
    if (page.length < limit) break;
  }
  return runs.slice(0, limit);
}

export async function selectEvalResults(db: Db, project: string, runId: string): Promise<EvalResult[]> {
  const rows = await db
    .select({ result: evalResults.result })
    .from(evalResults)
    .where(matchesRunResults(project, runId))
    .orderBy(evalResults.traceId);
  return rows.map(({ result }) => result);
}

export async function insertEvalResults(db: Db, project: string, runId: string, results: EvalResult[]): Promise<void> {
  for (const result of results)
    await insertResult(db).execute({ traceId: result.traceId, project, runId, result, userId: null });
}

/** Every result of every project, a page at a time. */
export async function* scanEvalResults(db: Db): AsyncGenerator<ResultRow[]> {
  const { traceId, project, runId } = evalResults;
  for (let last: ResultRow | undefined; ;) {
    const page = await db
      .select()
      .from(evalResults)
      .where(
        last && gt(sql`(${traceId}, ${project}, ${runId})`, sql`(${last.traceId}, ${last.project}, ${last.runId})`),
      )
      .orderBy(traceId, project, runId)
      .limit(2000);
    if (page.length === 0) return;
    yield page;
    last = page.at(-1);
  }
}

const selectRunKeys = createPreparedQuery((db) =>
  db
    .selectDistinct({ project: evalResults.project, id: evalResults.runId })
    .from(evalResults)
    .where(isInList(evalResults.traceId, "traceIds")),
);

export async function selectRunsOfTraces(db: Db, traceIds: string[]): Promise<Pick<EvalRunRow, "project" | "id">[]> {
  return await selectRunKeys(db).execute({ traceIds: toListParameter(traceIds) });
}

const updateUserId = createPreparedQuery((db) =>
  db
    .update(evalResults)
    .set({ userId: sql`${sql.placeholder("userId")}` })
    .where(
      and(eq(evalResults.traceId, sql.placeholder("traceId")), eq(evalResults.project, sql.placeholder("project"))),
    ),
);

export async function setResultUser(db: Db, { traceId, project, userId }: AnswerRow): Promise<void> {
  await updateUserId(db).execute({ traceId, project, userId });
}

export async function updateRunSummary(db: Db, project: string, id: string, summary: EvalRunSummary): Promise<void> {
  await db.update(evalRuns).set(summary).where(matchesRun(project, id));
}

export async function storeRun(db: Db, run: Omit<EvalRunRow, "at">): Promise<void> {
  const [last] = await selectRuns(db, run.project, 1);
  await db
    .insert(evalRuns)
    .values({ ...run, at: Math.max(Date.now(), (last?.at ?? 0) + 1) })
    .onConflictDoNothing();
  await incrementRevision(db);
}

export async function deleteRunRows(db: Db, project: string, id: string): Promise<void> {
  await db.delete(evalResults).where(matchesRunResults(project, id));
  await db.delete(evalRuns).where(matchesRun(project, id));
  await incrementRevision(db);
}
