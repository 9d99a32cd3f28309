import * as z from "zod";
import { selectSummariesByTimestamp } from "@/db/list-answers";
import { selectBlindReviews } from "@/db/reviews";
import { authorizeAction } from "@/lib/features/auth/authorize";
import { toAnswerSummary } from "@/lib/features/answers/list-answers";
import type { InboxListPage } from "@/lib/features/answers/responses";
import { reviewScopeSchema, type ReviewScope } from "@/lib/pipeline/views/scope";

export const sampleSchema = reviewScopeSchema.extend({ cursor: z.coerce.number().int().min(0).optional() });

const PAGE_SIZE = 50;
const HIDDEN_FIELDS = {
  cause: null,
  basis: null,
  reason: null,
  outcome: null,
  plainRefusal: false,
  fix: null,
  flagged: false,
  reviewed: false,
};

/** A random sample of all of a project's answers, flagged or not and reviewed or not, with no sign of their cause. */
export async function listBlindSample({
  cursor = -1,
  ...filter
}: z.infer<typeof sampleSchema>): Promise<InboxListPage> {
  const { db, reports } = await authorizeAction("read", filter.project);
  const sampled = await reports.selectBlindSample(filter, { after: cursor, limit: PAGE_SIZE });
  const rows = await selectSummariesByTimestamp(
    db,
    sampled.map(({ at }) => at),
  );
  return {
    items: rows.map((row) => ({ ...toAnswerSummary(row), ...HIDDEN_FIELDS })),
    nextCursor: sampled.length === PAGE_SIZE ? String(sampled.at(-1)?.sampleHash) : null,
  };
}

export async function countBlindReviews({ project, release, environment }: ReviewScope): Promise<number> {
  const reviews = await selectBlindReviews((await authorizeAction("read", project)).db, project);
  return reviews.filter(
    (review) =>
      review.release === (release ?? review.release) && review.environment === (environment ?? review.environment),
  ).length;
}
