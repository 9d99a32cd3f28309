import {
  aliasedTable,
  and,
  between,
  count,
  eq,
  gt,
  gte,
  inArray,
  lt,
  ne,
  notExists,
  or,
  sql,
  type SQL,
} from "drizzle-orm";
import { NO_PROJECT } from "@/lib/ingest/otlp/pack-batch";
import type { Db } from "./db";
import { answers, feedback, fragments, jobs, reviews, unmatchedFeedback } from "./schema";
import { selectTraceIdsAfter } from "./span-traces";

export interface FragmentArrival {
  traceId: string;
  receivedAt: number;
}

/** Which traces to delete: those with a fragment received before `before`, in `project` if one is given. */
export interface ExpiryScope {
  before: number;
  project?: string;
  /**
   * If set, a trace is retained while any project with spans in it has no cutoff here, or a cutoff that the trace has
   * not passed.
   */
  cutoffs?: Map<string, number>;
}

function isExpirable(db: Db, { before, project, cutoffs }: ExpiryScope): SQL | undefined {
  const { traceId, receivedAt } = fragments;
  const sibling = aliasedTable(fragments, "sibling");
  const isRetainedBySibling = and(
    eq(sibling.traceId, traceId),
    ne(sibling.project, NO_PROJECT),
    ...[...(cutoffs ?? [])].map(([name, cutoff]) => or(ne(sibling.project, name), gte(receivedAt, cutoff))),
  );
  return and(
    lt(receivedAt, before),
    project === undefined ? undefined : eq(fragments.project, project),
    notExists(db.select().from(reviews).where(eq(reviews.traceId, traceId))),
    cutoffs && notExists(db.select({ seq: sibling.seq }).from(sibling).where(isRetainedBySibling)),
  );
}

/** The fragments of the unreviewed traces in `scope`, oldest first: the page after `after`. */
export async function selectExpirableFragments(
  db: Db,
  after: FragmentArrival | undefined,
  scope: ExpiryScope,
): Promise<FragmentArrival[]> {
  const { traceId, receivedAt } = fragments;
  const isAfter = after && gt(sql`(${receivedAt}, ${traceId})`, sql`(${after.receivedAt}, ${after.traceId})`);
  return await db
    .select({ traceId, receivedAt })
    .from(fragments)
    .where(and(isAfter, isExpirable(db, scope)))
    .orderBy(receivedAt, traceId)
    .limit(200);
}

export async function countExpirableAnswers(db: Db, scope: ExpiryScope & { project: string }): Promise<number> {
  const traceIds = db.select({ traceId: fragments.traceId }).from(fragments).where(isExpirable(db, scope));
  const [row] = await db
    .select({ total: count() })
    .from(answers)
    .where(and(inArray(answers.traceId, traceIds), eq(answers.project, scope.project)));
  return row?.total ?? 0;
}

export async function omitReviewedTraces(db: Db, traceIds: string[]): Promise<string[]> {
  const rows = await db.select({ traceId: reviews.traceId }).from(reviews).where(inArray(reviews.traceId, traceIds));
  return [...new Set(traceIds).difference(new Set(rows.map((row) => row.traceId)))];
}

/** Selects the ids of unreviewed traces that have a vote older than `before` and no fragments. */
export async function selectOrphanVoteTraceIds(db: Db, before: number): Promise<string[]> {
  const rows = await db
    .selectDistinct({ traceId: unmatchedFeedback.traceId })
    .from(unmatchedFeedback)
    .innerJoin(feedback, eq(feedback.traceId, unmatchedFeedback.traceId))
    .where(
      and(
        lt(feedback.at, before),
        notExists(db.select().from(reviews).where(eq(reviews.traceId, unmatchedFeedback.traceId))),
        notExists(db.select().from(fragments).where(eq(fragments.traceId, unmatchedFeedback.traceId))),
      ),
    )
    .limit(200);
  return rows.map((row) => row.traceId);
}

/**
 * Yields pages of the ids of traces that `answers` does not fully describe: those with no answer row, a queued
 * analysis, or fragments of log records or posted scores.
 */
export async function* scanUnindexedTraceIds(db: Db, projects: string[]): AsyncGenerator<string[]> {
  const { traceId } = fragments;
  const isUnindexed = or(
    sql`length(${fragments.spanIds}) = 0`,
    notExists(db.select({ traceId: answers.traceId }).from(answers).where(eq(answers.traceId, traceId))),
  );
  for (let page: string[] = [""]; (page = await selectTraceIdsAfter(db, page.at(-1)!, 2000)).length;) {
    const [first, last] = [page[0]!, page.at(-1)!];
    // Uncorrelated, because Citus cannot join a distributed table to `jobs`.
    const queuedIds = db
      .select({ traceId: jobs.traceId })
      .from(jobs)
      .where(and(eq(jobs.kind, "analysis"), between(jobs.traceId, first, last)));
    const rows = await db
      .selectDistinct({ traceId })
      .from(fragments)
      .where(
        and(
          between(traceId, first, last),
          inArray(fragments.project, projects),
          or(isUnindexed, inArray(traceId, queuedIds)),
        ),
      );
    yield rows.map((row) => row.traceId);
  }
}

/**
 * Selects the traces in which `userId` asked a question or voted. It scans `feedback`: an index by user would slow
 * every vote for a rare request.
 */
export async function selectUserTraceIds(
  db: Db,
  project: string,
  userId: string,
): Promise<{ asked: string[]; voted: string[] }> {
  const answerRows = await db
    .selectDistinct({ traceId: answers.traceId })
    .from(answers)
    .where(and(eq(answers.project, project), eq(answers.userId, userId)));
  const voteRows = await db
    .selectDistinct({ traceId: feedback.traceId })
    .from(feedback)
    .where(eq(feedback.userId, userId));
  return { asked: answerRows.map((row) => row.traceId), voted: voteRows.map((row) => row.traceId) };
}
