import { and, between, eq, getTableColumns, inArray, lte, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { buildExcludedValue, buildUpsertMin, createBulkInsert, createPreparedQuery, type Db } from "./db";
import { isPostgres } from "./engine";
import { ORDER_INDEX_CONDITION, type JobKind, jobs } from "./schema";
import { getMonotonicTimestamp } from "./timestamp";
import { createDeferredWrite } from "./transaction";

export type JobRow = typeof jobs.$inferSelect;
export type JobGroup = Pick<JobRow, "kind" | "project">;

/** In the order of the table's columns, which `buildJobColumns` relies on. */
export const JOB_DEFAULTS: JobRow = {
  traceId: "",
  kind: "analysis",
  project: "",
  id: "",
  priority: 0,
  dueAt: 0,
  failureCount: 0,
  deadlineAt: null,
  revision: 0,
  minRevision: 0,
  scope: null,
};

const newDueAt = buildExcludedValue(jobs.dueAt);
/** A job that is already queued keeps the more urgent priority, and its deadline. */
export const JOB_CONFLICT_UPDATE = {
  target: [jobs.traceId, jobs.kind, jobs.project, jobs.id],
  set: {
    priority: buildUpsertMin(jobs.priority),
    dueAt: sql`case when ${jobs.deadlineAt} < ${newDueAt} then ${jobs.deadlineAt} else ${newDueAt} end`,
    revision: buildExcludedValue(jobs.revision),
  },
};
const upsertRows = createBulkInsert(jobs, (insert) => insert.onConflictDoUpdate(JOB_CONFLICT_UPDATE));

/** `rows` must have distinct keys. */
export async function upsertJobs(db: Db, rows: JobRow[]): Promise<void> {
  // Every transaction locks jobs in the order of their traces, so that none deadlocks.
  await upsertRows(db, isPostgres ? rows.toSorted((a, b) => (a.traceId < b.traceId ? -1 : 1)) : rows);
}

export const formatJobKey = ({ kind, traceId, id, project }: JobRow): string => [kind, traceId, id, project].join();

const enqueueRows = createDeferredWrite<JobRow>(async (db, rows) => {
  const mergedRows = Map.groupBy(rows, formatJobKey)
    .values()
    .map((group) => ({ ...group.at(-1)!, priority: Math.min(...group.map((row) => row.priority)) }));
  await upsertJobs(db, [...mergedRows]);
});

export async function enqueueJob(db: Db, kind: JobKind, fields: Partial<JobRow> = {}): Promise<void> {
  await enqueueRows(db, [{ ...JOB_DEFAULTS, kind, dueAt: getMonotonicTimestamp(), ...fields }]);
}

type JobColumns = { [Name in keyof JobRow]: SQL.Aliased<JobRow[Name]> };

/** The select list of an `insert into jobs select` statement. Each of `fields` is a value or an SQL expression. */
export function buildJobColumns(kind: JobKind, fields: { [Name in keyof JobRow]?: number | SQLWrapper }): JobColumns {
  const columns = Object.entries({ ...JOB_DEFAULTS, kind, ...fields }).map(([name, value]) => {
    const type = getTableColumns(jobs)[name as keyof JobRow].getSQLType().startsWith("text") ? "text" : "bigint";
    return [name, sql`cast(${value} as ${sql.raw(type)})`.as(name)];
  });
  return Object.fromEntries(columns) as JobColumns;
}

export async function selectDueJobGroups(db: Db, kinds: JobKind[]): Promise<JobGroup[]> {
  const isDue = and(ORDER_INDEX_CONDITION, inArray(jobs.kind, kinds), lte(jobs.dueAt, getMonotonicTimestamp()));
  return await db.selectDistinct({ kind: jobs.kind, project: jobs.project }).from(jobs).where(isDue);
}

const matchesColumns = (...names: (keyof JobRow)[]) =>
  and(...names.map((name) => eq(jobs[name], sql.placeholder(name))));

const selectDueRows = createPreparedQuery((db) => {
  const hasPriority = between(jobs.priority, sql.placeholder("from"), sql.placeholder("to"));
  return db
    .select()
    .from(jobs)
    .where(
      and(
        ORDER_INDEX_CONDITION,
        matchesColumns("kind", "project"),
        hasPriority,
        lte(jobs.dueAt, sql.placeholder("now")),
      ),
    )
    .orderBy(jobs.priority, jobs.dueAt)
    .limit(sql.placeholder("limit"));
});

/** `from` and `to` are the inclusive bounds of the priority. */
export async function selectDueJobs(
  db: Db,
  group: JobGroup,
  limit: number,
  from = Number.MIN_SAFE_INTEGER,
  to = Number.MAX_SAFE_INTEGER,
): Promise<JobRow[]> {
  return await selectDueRows(db).execute({ ...group, limit, from, to, now: getMonotonicTimestamp() });
}

// An expression, because PostgreSQL would infer `ORDER_INDEX_CONDITION` from the bare column.
const hasDueAt = sql`${jobs.dueAt} + 0 = ${sql.placeholder("dueAt")}`;
const isUnchanged = and(matchesColumns("traceId", "kind", "project", "id"), hasDueAt);
const deleteRow = createPreparedQuery((db) => db.delete(jobs).where(isUnchanged).returning({ id: jobs.id }));

const selectRow = createPreparedQuery((db) => db.select({ id: jobs.id }).from(jobs).where(isUnchanged));

/** False if `job` has finished or changed since it was read. */
export async function isJobQueued(db: Db, job: JobRow): Promise<boolean> {
  return (await selectRow(db).execute(job)).length > 0;
}

/** Returns false, and does nothing, if `job` has changed since it was read. */
export async function dequeueJob(db: Db, job: JobRow): Promise<boolean> {
  return (await deleteRow(db).execute(job)).length > 0;
}

/** Returns the updated job, or undefined if `job` has changed since it was read. */
export async function postponeJob(db: Db, job: JobRow, delayMs: number): Promise<JobRow | undefined> {
  if (!(await dequeueJob(db, job))) return undefined;
  const postponedJob = { ...job, dueAt: getMonotonicTimestamp() + 1000 * delayMs };
  await upsertJobs(db, [postponedJob]);
  return postponedJob;
}
