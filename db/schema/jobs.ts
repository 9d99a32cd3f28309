import { isNotNull, sql } from "drizzle-orm";
import { index, integer, primaryKey, table, text } from "../columns";
import { isPostgres } from "../engine";

export const JOB_KINDS = [
  "analysis",
  "model",
  "lookup",
  "judgement",
  "staleJudgement",
  "alert",
  "replay",
  "erasure",
  "repricingScan",
  "outdatedScan",
  "spanIndex",
] as const;
export type JobKind = (typeof JOB_KINDS)[number];

/** The job queue. A job is deleted with its trace or its project. A part of the key that it does not need is "". */
export const jobs = table(
  "jobs",
  {
    traceId: text().notNull(),
    kind: text().$type<JobKind>().notNull(),
    project: text().notNull(),
    id: text().notNull(),
    /** The lowest runs first. */
    priority: integer().notNull(),
    /**
     * In microseconds. It also orders the jobs of one priority. Queueing a job again changes it, so a consumer cannot
     * delete a job that was queued again meanwhile.
     */
    dueAt: integer().notNull(),
    failureCount: integer().notNull(),
    /** Queueing the job again postpones `dueAt` no further than this. */
    deadlineAt: integer(),
    /** For an analysis: the trace's latest revision, and the earliest revision whose result may be stored. */
    revision: integer().notNull().default(0),
    minRevision: integer().notNull().default(0),
    /** For a model job: its answer's project and release, so that one release can be diagnosed first. */
    scope: text(),
  },
  (t) => [
    // On SQLite, `kind` is first, so that a backlog of one kind does not spread the writes of another over many pages.
    // PostgreSQL before version 17 may not seek to a list of trace ids unless that column is first.
    primaryKey({ columns: isPostgres ? [t.traceId, t.kind, t.project, t.id] : [t.kind, t.traceId, t.project, t.id] }),
    index("jobs_order")
      .on(t.kind, t.project, t.priority, t.dueAt)
      .where(sql`${t.dueAt} >= 0`),
    index("jobs_scope").on(t.scope, t.priority).where(isNotNull(t.scope)),
  ],
);

/**
 * Always true. Only a query with this condition can use the index `jobs_order`. After a burst, PostgreSQL's statistics
 * still say that a kind has no jobs, and it would scan all of them in that index to find one key.
 */
export const ORDER_INDEX_CONDITION = sql`${jobs.dueAt} >= 0`;
