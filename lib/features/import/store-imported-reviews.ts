import { selectAnswer } from "@/db/answers";
import type { Db } from "@/db/db";
import { selectSpanIds } from "@/db/fragments";
import { selectReview } from "@/db/reviews";
import { restoreReview } from "@/lib/features/reviews/store-review";
import type { ImportedReview } from "./import-file";

/** Returns the number of stored reviews. An existing review is replaced only by one with a later `time`. */
export async function storeImportedReviews(
  db: Db,
  project: string,
  reviews: ImportedReview[],
  actor: string | null,
): Promise<number> {
  const now = Date.now();
  let storedCount = 0;
  for (const { answerId: id, review } of reviews) {
    const traceId = id.slice(0, 32);
    // If the answer is not assembled yet, its stored spans determine the project.
    const row = await selectAnswer(db, id);
    const owners = row ? [row] : await selectSpanIds(db, traceId);
    if (owners.length === 0 || owners.some((owner) => owner.project !== project)) continue;
    const existingReview = await selectReview(db, traceId, id);
    const reviewedAtMs = review.time ? Date.parse(review.time) : now;
    if (existingReview && !(review.time && reviewedAtMs <= now && reviewedAtMs > Date.parse(existingReview.time)))
      continue;
    const reviewer = review.reviewer ?? (review.time ? null : actor);
    const time = new Date(Math.min(reviewedAtMs, now)).toISOString();
    await restoreReview(db, { project, traceId, id }, { ...review, reviewer, time });
    storedCount++;
  }
  return storedCount;
}
