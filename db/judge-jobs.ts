import { and, eq, gt, notInArray, or } from "drizzle-orm";
import { createBulkInsert, type Db } from "./db";
import { JOB_DEFAULTS, type JobRow } from "./jobs";
import { ORDER_INDEX_CONDITION, jobs } from "./schema";

/** `sample` is the next answer of a release's random sample. */
export const JUDGE_PRIORITY = { requested: 0, complaint: 1, sample: 2, routine: 3 };

const insertMissingJobs = createBulkInsert(jobs, (insert) => insert.onConflictDoNothing());

/**
 * Replaces the project's judgement jobs, except users' requests, with `items`. Jobs of one priority run in the order
 * of `items`. An answer that is listed twice gets the priority of its first item. A listed job that has failed
 * keeps its backoff.
 */
export async function replaceBacklogJobs(
  db: Db,
  project: string,
  items: Pick<JobRow, "id" | "priority">[],
): Promise<void> {
  const kind = "judgement";
  const isReplaced = or(
    eq(jobs.failureCount, 0),
    notInArray(
      jobs.id,
      items.map(({ id }) => id),
    ),
  );
  await db
    .delete(jobs)
    .where(
      and(
        ORDER_INDEX_CONDITION,
        eq(jobs.kind, kind),
        eq(jobs.project, project),
        gt(jobs.priority, JUDGE_PRIORITY.requested),
        isReplaced,
      ),
    );
  await insertMissingJobs(
    db,
    items.map(({ id, priority }, index) => ({
      ...JOB_DEFAULTS,
      traceId: id.slice(0, 32),
      kind,
      project,
      id,
      priority,
      // A time in the past that keeps the order.
      dueAt: index,
    })),
  );
}
