import { and, desc, eq, sql, type SQL } from "drizzle-orm";
import type { AnswerRow } from "./answers";
import { summarizeCounterDeltas } from "./counters";
import type { Db } from "./db";
import { buildJobColumns, enqueueJob, JOB_CONFLICT_UPDATE, type JobRow, selectDueJobs } from "./jobs";
import { answers, hasFaultyDocument, hasCause, jobs } from "./schema";
import { searchJoinCondition, matchesTokens, search } from "./search";
import { getMonotonicTimestamp } from "./timestamp";

/**
 * An answer passes through the stages in this order, and skips those that it does not need. Each stage has its own
 * consumer, so that a slow one does not delay the others.
 */
const STAGES = ["rules", "topic", "passage"] as const;
export type LookupStage = (typeof STAGES)[number];
const URGENCIES = ["awaited", "flagged", "again"] as const;
export type LookupUrgency = (typeof URGENCIES)[number];

const encodePriority = (stage: LookupStage, urgency: LookupUrgency): number =>
  STAGES.indexOf(stage) * URGENCIES.length + URGENCIES.indexOf(urgency);
export const getUrgency = ({ priority }: JobRow): LookupUrgency => URGENCIES[priority % URGENCIES.length]!;

export async function enqueueLookup(
  db: Db,
  { traceId, id }: Pick<AnswerRow, "traceId" | "id">,
  urgency: LookupUrgency,
  stage: LookupStage = "rules",
): Promise<void> {
  await enqueueJob(db, "lookup", { traceId, id, priority: encodePriority(stage, urgency) });
}

function buildQueueColumns(dueAt: number, stage: LookupStage = "rules"): ReturnType<typeof buildJobColumns> {
  const { traceId, id } = answers;
  return buildJobColumns("lookup", { traceId, id, priority: encodePriority(stage, "again"), dueAt });
}

/** Queues a project's latest flagged answers, or only those with one cause. */
export async function enqueueLatestLookups(
  db: Db,
  project: string,
  {
    cause,
    limit,
    delayMs = 0,
    stage,
  }: { cause?: AnswerRow["cause"]; limit: number; delayMs?: number; stage?: LookupStage },
): Promise<void> {
  const enqueueWhere = async (condition: SQL | undefined): Promise<void> => {
    const latest = db
      .select(buildQueueColumns(getMonotonicTimestamp() + delayMs * 1000, stage))
      .from(answers)
      .where(and(eq(answers.project, project), condition))
      .orderBy(desc(answers.at))
      .limit(limit);
    await db.insert(jobs).select(latest).onConflictDoUpdate(JOB_CONFLICT_UPDATE);
  };
  if (cause) return await enqueueWhere(hasCause(cause));
  for (const reviewed of [false, true])
    await enqueueWhere(and(sql`${answers.flagged}`, eq(answers.reviewed, reviewed)));
}

/** Queues the answers that match `searchToken` in the text index, and those whose faulty chunk is `chunkKey`. */
export async function enqueueLookupsByChunk(
  db: Db,
  project: string,
  chunkKey: string,
  searchToken: string,
): Promise<void> {
  const hasProject = eq(answers.project, project);
  const usageQuery = db
    .select(buildQueueColumns(getMonotonicTimestamp()))
    .from(search)
    .crossJoin(answers)
    .where(and(matchesTokens([searchToken]), searchJoinCondition, hasProject));
  const faultQuery = db
    .select(buildQueueColumns(getMonotonicTimestamp()))
    .from(answers)
    .where(and(hasProject, hasFaultyDocument(chunkKey), eq(answers.faultyChunkKey, chunkKey)));
  for (const query of [usageQuery, faultQuery])
    await db.insert(jobs).select(query).onConflictDoUpdate(JOB_CONFLICT_UPDATE);
}

export async function selectDueLookups(
  db: Db,
  stage: LookupStage,
  limit: number,
  onlyAwaited: boolean,
): Promise<JobRow[]> {
  const priorities = [encodePriority(stage, "awaited"), encodePriority(stage, onlyAwaited ? "awaited" : "again")];
  const dueJobs = await selectDueJobs(db, { kind: "lookup", project: "" }, limit, ...priorities);
  if (dueJobs.length === 0) return dueJobs;
  // A look-up reads the rows of its answer's chunks, which may still be in a delta of the transaction that queued it.
  const { oldestStartedAt } = await summarizeCounterDeltas(db);
  return dueJobs.filter(({ dueAt }) => dueAt < (oldestStartedAt ?? Infinity));
}
