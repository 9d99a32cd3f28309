import { isDeepStrictEqual } from "node:util";
import { selectAnswer } from "@/db/answers";
import type { Db } from "@/db/db";
import { replaceReviews, selectAnswersReviewedAt, selectReviews, type ReviewedAnswerKey } from "@/db/reviews";
import { lockTraces } from "@/db/transaction";
import { loadMasks } from "@/lib/pipeline/traces/load-masks";
import { maskRecord } from "@/lib/ingest/masking/mask-record";
import { refreshAnswerRow } from "@/lib/pipeline/traces/answer-rows";
import { NO_CORRECTIONS } from "@/lib/diagnosis/no-corrections";
import type { Corrections, Review } from "@/lib/diagnosis/review";

const MAX_REVIEW_HISTORY = 10;

export interface ReviewDecision extends Pick<Review, "cause" | "note" | "reviewer" | "bulk"> {
  /** If omitted, the stored corrections are retained. */
  corrections?: Corrections;
  blind?: boolean;
  /** The `time` of the review that the reviewer saw, or null for none. Left out, any review is replaced. */
  replaces?: string | null;
}

/** `review` is the current review after the call. It is another reviewer's if `stored` is false. */
export interface StoreReviewResult {
  stored: boolean;
  review: Review | null;
}

/** Masks the note and corrections, which reviewers paste from logs and tickets. */
async function maskReviewText<T extends Pick<ReviewDecision, "note" | "corrections">>(
  db: Db,
  project: string,
  input: T,
): Promise<T> {
  const { note, corrections } = input;
  return { ...input, ...maskRecord({ note, corrections }, (await loadMasks(db))(project), ["claims"]) };
}

async function saveReviewHistory(db: Db, answer: ReviewedAnswerKey, reviews: Review[]): Promise<StoreReviewResult> {
  await replaceReviews(db, answer, reviews.slice(0, MAX_REVIEW_HISTORY));
  await refreshAnswerRow(db, answer.id);
  return { stored: true, review: reviews[0] ?? null };
}

/** A blind reviewer cannot see the `current` review, so their decision is only added to it. */
function mergeBlindReview(current: Review, { cause, note, corrections }: ReviewDecision): Review {
  const existingCorrections = Object.entries(current.corrections).filter(([, value]) => value?.length);
  return {
    ...current,
    blindCause: cause,
    note: [current.note, note && `Blind review: ${note}`].filter(Boolean).join("\n").slice(0, 20_000) || null,
    corrections: { ...(corrections ?? NO_CORRECTIONS), ...Object.fromEntries(existingCorrections) },
  };
}

function buildReview(current: Review | undefined, decision: ReviewDecision): Review {
  const { cause, note, reviewer, corrections, blind, bulk } = decision;
  const time = new Date(Math.max(Date.now(), current ? Date.parse(current.time) + 1 : 0)).toISOString();
  if (blind && current) return current.blindCause ? current : mergeBlindReview(current, decision);
  const blindCause = blind ? cause : (current?.blindCause ?? null);
  return {
    cause,
    note,
    corrections: corrections ?? current?.corrections ?? NO_CORRECTIONS,
    reviewer,
    time,
    blindCause,
    ...(bulk && { bulk }),
  };
}

/** Null when there is no such answer. */
export async function storeReview(db: Db, id: string, decision: ReviewDecision): Promise<StoreReviewResult | null> {
  await lockTraces(db, [id]);
  const row = await selectAnswer(db, id);
  if (!row) return null;
  const reviews = await selectReviews(db, row.traceId, row.id);
  const [current] = reviews;
  const review = buildReview(current, await maskReviewText(db, row.project, decision));
  // A retry of a request that already succeeded is not a conflict.
  if (current && isDeepStrictEqual({ ...review, time: current.time }, current)) {
    return { stored: true, review: current };
  }
  if (!decision.blind && decision.replaces !== undefined && decision.replaces !== (current?.time ?? null)) {
    return { stored: false, review: current ?? null };
  }
  return await saveReviewHistory(db, row, [review, ...reviews]);
}

/** Stores one `decision` on each of the answers `ids` that has no review. Returns how many were labelled. All reviews of the decision share `time`, by which `undoGroupReviews` finds them. */
export async function storeReviews(db: Db, ids: string[], decision: ReviewDecision, time: string): Promise<number> {
  let labelledCount = 0;
  for (const id of ids) {
    const row = await selectAnswer(db, id);
    if (!row || row.reviewed) continue;
    await saveReviewHistory(db, row, [
      { ...buildReview(undefined, await maskReviewText(db, row.project, decision)), time },
    ]);
    labelledCount++;
  }
  return labelledCount;
}

/**
 * Removes up to `limit` of the reviews that `storeReviews` made at `time`, and returns their number. A review that was
 * changed since has another time, and stays.
 */
export async function undoGroupReviews(db: Db, project: string, time: string, limit: number): Promise<number> {
  const answers = await selectAnswersReviewedAt(db, project, time, limit);
  for (const answer of answers) await saveReviewHistory(db, answer, []);
  return answers.length;
}

/** Removes the review made at `time` and all those that it replaced, unless it has been replaced itself. */
export async function removeReview(db: Db, answer: ReviewedAnswerKey, time: string): Promise<StoreReviewResult> {
  const [current] = await selectReviews(db, answer.traceId, answer.id);
  return current && current.time !== time
    ? { stored: false, review: current }
    : await saveReviewHistory(db, answer, []);
}

/** Reverts the review made at `time`, so that the previous one is current again. */
export async function undoReview(
  db: Db,
  answer: ReviewedAnswerKey,
  time: string,
  blind = false,
): Promise<StoreReviewResult> {
  const [current, ...earlier] = await selectReviews(db, answer.traceId, answer.id);
  if (current?.time === time) {
    // A blind label that was added to a review shares its time, and is removed without removing that review.
    const addedBlind = current.blindCause !== (earlier[0]?.blindCause ?? null);
    if (blind) return addedBlind ? await saveReviewHistory(db, answer, earlier) : { stored: true, review: current };
    if (earlier[0]?.time !== time) return await saveReviewHistory(db, answer, earlier);
  }
  return { stored: !earlier.some((review) => review.time === time), review: current ?? null };
}

/**
 * Restores an exported review with its author and time, unless a later one exists. Its answer need not be stored yet.
 */
export async function restoreReview(db: Db, answer: ReviewedAnswerKey, review: Review): Promise<void> {
  const reviews = await selectReviews(db, answer.traceId, answer.id);
  if (reviews[0] && Date.parse(reviews[0].time) >= Date.parse(review.time)) return;
  await saveReviewHistory(db, answer, [
    { ...(await maskReviewText(db, answer.project, review)), blindCause: reviews[0]?.blindCause ?? review.blindCause },
    ...reviews,
  ]);
}
