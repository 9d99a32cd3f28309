import type { Claim } from "@/lib/diagnosis/diagnosis";
import { applyClaimOverrides } from "@/lib/features/reviews/override-claims";
import type { Review } from "@/lib/diagnosis/review";
import { useDraftedReview } from "./drafts";

export interface ClaimsProps {
  answerId: string;
  /** With the checker's verdicts. */
  claims: Claim[];
  review: Review | null;
}

/**
 * Returns the claims with the reviewer's saved or drafted verdicts. Every claim display on a page derives from these.
 */
export function useReviewedClaims({ answerId, claims, review }: ClaimsProps): (Claim & { flipped?: true })[] {
  return applyClaimOverrides(claims, useDraftedReview(answerId, review).corrections.claims);
}
