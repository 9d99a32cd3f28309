import { randomInt } from "node:crypto";
import { and, between, eq, sql } from "drizzle-orm";
import { buildExcludedValue, createBulkInsert, createPreparedQuery, type Db } from "./db";
import { type AnswerKey, createAnswerDelete } from "./delete-by-answer";
import { isPostgres } from "./engine";
import { isJobQueued, JOB_CONFLICT_UPDATE, JOB_DEFAULTS, type JobRow, selectDueJobs } from "./jobs";
import type { ModelLocks } from "./model-locks";
import { jobs } from "./schema";

const PRIORITY_RANGE_SIZE = 2 ** 30;
/** The inclusive range of the priority of a model job, for each priority class. */
const PRIORITY_RANGES = {
  complaints: [-(2 ** 52), -1],
  flagged: [0, PRIORITY_RANGE_SIZE - 1],
  rest: [PRIORITY_RANGE_SIZE, 2 * PRIORITY_RANGE_SIZE - 1],
} as const;
export type PriorityClass = keyof typeof PRIORITY_RANGES;

export interface ReleaseKey {
  project: string;
  release: string;
}

const formatScope = ({ project, release }: ReleaseKey): string => `${project}/${release}`;

/**
 * Complaints are ordered newest first. Other answers are ordered randomly, so that those checked so far are an unbiased
 * sample.
 */
function generatePriority(priorityClass: PriorityClass): number {
  return priorityClass === "complaints"
    ? -Date.now()
    : PRIORITY_RANGES[priorityClass][0] + Math.floor(Math.random() * PRIORITY_RANGE_SIZE);
}

// Keeping the lower of two random priorities would bias the sample.
const upsertRows = createBulkInsert(jobs, (insert) =>
  insert.onConflictDoUpdate({
    ...JOB_CONFLICT_UPDATE,
    set: { ...JOB_CONFLICT_UPDATE.set, priority: buildExcludedValue(jobs.priority) },
  }),
);

/** Queues each of `answers` that has a `modelPriority`. */
export async function enqueueModelJobs(
  db: Db,
  answers: (AnswerKey & ReleaseKey & { modelPriority?: PriorityClass | null })[],
): Promise<void> {
  const rows = answers
    .filter(({ modelPriority }) => modelPriority)
    .map((answer): JobRow => ({
      ...JOB_DEFAULTS,
      kind: "model",
      traceId: answer.traceId,
      id: answer.id,
      priority: generatePriority(answer.modelPriority!),
      // Only a version. It is in 1970, so that the job is due whatever the clock of a node says.
      dueAt: randomInt(2 ** 31),
      scope: formatScope(answer),
    }));
  await upsertRows(db, rows);
}

const isModelJob = sql`${jobs.kind} = 'model' and ${jobs.project} = ''`;
export const deleteModelJobs = createAnswerDelete(jobs, isModelJob);

const selectScopeRows = createPreparedQuery((db) => {
  const hasPriority = between(jobs.priority, sql.placeholder("from"), sql.placeholder("to"));
  return db
    .select()
    .from(jobs)
    .where(and(eq(jobs.scope, sql.placeholder("scope")), hasPriority))
    .orderBy(jobs.priority)
    .limit(sql.placeholder("limit"));
});

/** Each model process locks at most two answers: a complaint, and the answer that the complaint has preempted. */
const MAX_LOCKED_ANSWERS = 256;

/**
 * Locks and returns the next job of `priorityClass` that no other process has locked, in the release `releaseKey` or in
 * all releases. The caller unlocks it after its diagnosis is stored.
 */
export async function lockModelJobOfClass(
  db: Db,
  locks: ModelLocks,
  priorityClass: PriorityClass,
  releaseKey?: ReleaseKey,
): Promise<JobRow | undefined> {
  const [from, to] = PRIORITY_RANGES[priorityClass];
  const limit = isPostgres ? MAX_LOCKED_ANSWERS + 1 : 1;
  const candidates = await (releaseKey
    ? selectScopeRows(db).execute({ scope: formatScope(releaseKey), from, to, limit })
    : selectDueJobs(db, { kind: "model", project: "" }, limit, from, to));
  for (const job of candidates) {
    if (!(await locks.tryLock(job.id))) continue;
    let isCurrent = false;
    try {
      // Another process may have finished and unlocked it since it was selected.
      isCurrent = await isJobQueued(db, job);
      if (isCurrent) return job;
    } finally {
      if (!isCurrent) await locks.unlock(job.id);
    }
  }
  return undefined;
}
