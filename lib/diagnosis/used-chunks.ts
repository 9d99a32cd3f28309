import type { Claim, ClaimEvidence } from "./diagnosis";

export type GroundedClaim = Claim & { evidence: ClaimEvidence };

/** The claims that a chunk supports, closely or loosely. */
export function listGroundedClaims(claims: Claim[]): GroundedClaim[] {
  return claims.filter(
    (claim): claim is GroundedClaim =>
      claim.evidence !== null && (claim.verdict === "supported" || claim.verdict === "doubtful"),
  );
}

/** The indexes in `answer.chunks` of the chunks that support a claim. */
export function getUsedChunkIndexes(claims: Claim[]): number[] {
  return [...new Set(listGroundedClaims(claims).map(({ evidence }) => evidence.chunk))];
}
