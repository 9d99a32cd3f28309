import { and, asc, desc, eq, inArray, lte, max, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { hasChangedRows, isInList, toListParameter, createPreparedQuery, type Db } from "./db";
import { isPostgres } from "./engine";
import { selectSpanIds } from "./fragments";
import { buildJobColumns, JOB_DEFAULTS, upsertJobs } from "./jobs";
import { feedback, fragments, ORDER_INDEX_CONDITION, jobs } from "./schema";
import { getSetting, setSetting } from "./settings";

const PRIORITY = { flagged: 0, live: 1, rebuild: 2 };
/** A trace that keeps receiving spans, such as a chat session, is analysed this long after it was first due. */
const MAX_POSTPONEMENT_US = 1_000_000;

const isAnalysisJob = sql`${jobs.kind} = 'analysis' and ${jobs.project} = ''`;
const matchesKey = (traceCondition: SQL): SQL => sql`${traceCondition} and ${isAnalysisJob} and ${jobs.id} = ''`;
const hasTraceId = matchesKey(eq(jobs.traceId, sql.placeholder("traceId")));

const selectComplaints = createPreparedQuery((db) =>
  db
    .select({ traceId: feedback.traceId })
    .from(feedback)
    .where(and(isInList(feedback.traceId, "traceIds"), eq(feedback.rating, "down"))),
);

/** `entries` must contain each trace at most once. `dueAt` is in milliseconds. */
export async function enqueueTraces(
  db: Db,
  entries: { traceId: string; dueAt: number; revision: number }[],
): Promise<void> {
  const complaints = await selectComplaints(db).execute({
    traceIds: toListParameter(entries.map((entry) => entry.traceId)),
  });
  const flagged = new Set(complaints.map((row) => row.traceId));
  await upsertJobs(
    db,
    entries.map(({ traceId, dueAt, revision }) => ({
      ...JOB_DEFAULTS,
      kind: "analysis",
      traceId,
      priority: flagged.has(traceId) ? PRIORITY.flagged : PRIORITY.live,
      dueAt: 1000 * dueAt,
      deadlineAt: 1000 * dueAt + MAX_POSTPONEMENT_US,
      revision,
      minRevision: revision,
    })),
  );
}

const invalidateEarlierAnalyses = createPreparedQuery((db) =>
  db.update(jobs).set({ minRevision: jobs.revision }).where(hasTraceId),
);

/** Queues a stored trace, due immediately, and invalidates any running analysis of an earlier revision. */
export async function requeueTrace(db: Db, id: string): Promise<void> {
  await enqueueTraces(db, [{ traceId: id, revision: (await selectSpanIds(db, id)).length, dueAt: 0 }]);
  await invalidateEarlierAnalyses(db).execute({ traceId: id });
}

/**
 * Queues every stored trace again, or those of one project, behind live traffic. The increment of `reanalyses`
 * invalidates running analyses and every `answers.inputDigest`.
 */
export async function enqueueAllTraces(db: Db, project?: string): Promise<void> {
  const revision = max(fragments.seq);
  const columns = { traceId: fragments.traceId, priority: PRIORITY.rebuild, deadlineAt: 0 };
  const allTraces = db
    .select(buildJobColumns("analysis", { ...columns, revision, minRevision: revision }))
    .from(fragments)
    .groupBy(fragments.traceId)
    .having(project === undefined ? undefined : sql`count(case when ${eq(fragments.project, project)} then 1 end) > 0`)
    .orderBy(fragments.traceId);
  await db.insert(jobs).select(allTraces).onConflictDoNothing();
  await setSetting(db, "reanalyses", ((await getSetting(db, "reanalyses")) ?? 0) + 1);
}

/** On PostgreSQL, omits the rows that another transaction has locked, because waiting for them could deadlock. */
function matchesUnlockedRows(db: Db, condition: SQL): SQL {
  return isPostgres
    ? buildSkipLockedCondition(db.select({ traceId: jobs.traceId }).from(jobs).where(condition))
    : condition;
}

function buildSkipLockedCondition(query: SQLWrapper): SQL {
  return matchesKey(sql`${jobs.traceId} = any(array(${query.getSQL()} for update skip locked))`);
}

const raisePriority = createPreparedQuery((db) =>
  db.update(jobs).set({ priority: PRIORITY.flagged }).where(matchesUnlockedRows(db, hasTraceId)),
);

/** Moves a waiting trace to the front. */
export async function prioritizeTrace(db: Db, id: string): Promise<void> {
  await raisePriority(db).execute({ traceId: id });
}

/** On SQLite, two threads that read from opposite ends of the queue need no leases. */
export type QueueEnd = "front" | "back";

const buildDueQuery = (db: Db, end: QueueEnd) =>
  db
    .select({ traceId: jobs.traceId })
    .from(jobs)
    .where(
      and(
        ORDER_INDEX_CONDITION,
        isAnalysisJob,
        inArray(jobs.priority, Object.values(PRIORITY)),
        lte(jobs.dueAt, sql.placeholder("now")),
      ),
    )
    .orderBy(...[jobs.priority, jobs.dueAt].map(end === "front" ? asc : desc))
    .limit(sql.placeholder("limit"));
const selectDue = {
  front: createPreparedQuery((db) => buildDueQuery(db, "front")),
  back: createPreparedQuery((db) => buildDueQuery(db, "back")),
};

export async function selectDueTraceIds(
  db: Db,
  now: number,
  limit: number,
  end: QueueEnd = "front",
): Promise<string[]> {
  return (await selectDue[end](db).execute({ now: 1000 * now, limit })).map((row) => row.traceId);
}

/** After this long, another node takes over a trace that was claimed and not finished. */
const LEASE_US = 10_000_000;
const claimRows = createPreparedQuery((db) =>
  db
    .update(jobs)
    .set({ dueAt: sql`cast(${sql.placeholder("now")} as bigint) + ${LEASE_US}` })
    .where(buildSkipLockedCondition(buildDueQuery(db, "front")))
    .returning({ traceId: jobs.traceId, priority: jobs.priority }),
);

/** The thread at the back leaves this many traces to the one at the front, which may be analysing or storing them. */
const FRONT_RESERVE = 800;

/** Due traces that no other node is working on. */
export async function claimTraces(db: Db, now: number, limit: number, end: QueueEnd): Promise<string[]> {
  if (!isPostgres && end === "front") return selectDueTraceIds(db, now, limit);
  if (!isPostgres) return (await selectDueTraceIds(db, now, limit + FRONT_RESERVE, end)).slice(0, -FRONT_RESERVE);
  return (await claimRows(db).execute({ now: 1000 * now, limit }))
    .sort((a, b) => a.priority - b.priority)
    .map((row) => row.traceId);
}

/** Releases the leases of claimed traces that were not analysed. */
export async function releaseTraces(db: Db, traceIds: string[]): Promise<void> {
  if (isPostgres && traceIds.length)
    await db
      .update(jobs)
      .set({ dueAt: 0 })
      .where(matchesUnlockedRows(db, matchesKey(inArray(jobs.traceId, traceIds))));
}

const isInBatch = matchesKey(isInList(jobs.traceId, "traceIds"));
const selectRevisions = createPreparedQuery((db) =>
  db
    .select({ traceId: jobs.traceId, revision: jobs.revision })
    .from(jobs)
    .where(isInBatch)
    .orderBy(isPostgres ? sql`${jobs.traceId} for update` : jobs.traceId),
);
const deleteRows = createPreparedQuery((db) => db.delete(jobs).where(isInBatch));

const requeueOverdue = createPreparedQuery((db) => {
  const [revision, now] = [sql.placeholder("revision"), sql.placeholder("now")];
  const nextDueAt = sql`cast(${now} as bigint) + ${MAX_POSTPONEMENT_US}`;
  return db
    .update(jobs)
    .set({ dueAt: nextDueAt, deadlineAt: nextDueAt, minRevision: sql`cast(${revision} as bigint) + 1` })
    .where(and(hasTraceId, lte(jobs.minRevision, revision), lte(jobs.deadlineAt, now)));
});

/**
 * Returns the `analyses` to store. If more spans have arrived, the trace stays queued, and its analysis is stored only
 * after the trace's deadline. It is never stored if the trace was deleted.
 */
export async function acceptAnalyses<Analysis extends { traceId: string; revision: number }>(
  db: Db,
  analyses: Analysis[],
): Promise<Analysis[]> {
  const rows = await selectRevisions(db).execute({ traceIds: toListParameter(analyses.map(({ traceId }) => traceId)) });
  const queuedRevisions = new Map(rows.map((row) => [row.traceId, row.revision]));
  const accepted: Analysis[] = [];
  const finishedTraceIds: string[] = [];
  for (const analysis of analyses.filter(({ traceId }) => queuedRevisions.has(traceId))) {
    const { traceId, revision } = analysis;
    if (queuedRevisions.get(traceId)! <= revision) finishedTraceIds.push(traceId);
    else if (!hasChangedRows(await requeueOverdue(db).execute({ traceId, revision, now: 1000 * Date.now() }))) continue;
    accepted.push(analysis);
  }
  await deleteRows(db).execute({ traceIds: toListParameter(finishedTraceIds) });
  return accepted;
}

const selectPriorityTrace = createPreparedQuery((db) =>
  db
    .select({ traceId: jobs.traceId })
    .from(jobs)
    .where(and(ORDER_INDEX_CONDITION, isAnalysisJob, eq(jobs.priority, PRIORITY.flagged)))
    .limit(1),
);

export async function hasPriorityTrace(db: Db): Promise<boolean> {
  return (await selectPriorityTrace(db).execute()).length > 0;
}

const selectJob = createPreparedQuery((db) => db.select({ traceId: jobs.traceId }).from(jobs).where(hasTraceId));

export async function isTraceQueued(db: Db, traceId: string): Promise<boolean> {
  return (await selectJob(db).execute({ traceId })).length > 0;
}
