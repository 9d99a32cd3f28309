import { computeShortHash } from "@/lib/assembly/chunk-keys";
import type { AnswerFeedback } from "@/lib/shared/feedback";

export function hashComment(comment: string | undefined): string | undefined {
  return comment ? computeShortHash(8, comment) : undefined;
}

/** The comment that counts as evidence for the working cause: the first of a thumbs-down. */
export function getComplaintComment(feedback: Pick<AnswerFeedback, "rating" | "comment">[]): string | undefined {
  return feedback.find(({ rating, comment }) => rating === "down" && comment)?.comment ?? undefined;
}
