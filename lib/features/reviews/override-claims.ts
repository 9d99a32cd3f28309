import type { Claim, Range } from "@/lib/diagnosis/diagnosis";
import type { Corrections } from "@/lib/diagnosis/review";

type ClaimOverrides = Corrections["claims"];

/** A new diagnosis may split claims differently, so an override applies to the claim that contains its midpoint. */
const appliesToClaim = (override: Range, claim: Range): boolean =>
  claim.start <= (override.start + override.end) / 2 && (override.start + override.end) / 2 < claim.end;

/** Claims with a reviewer's verdicts in place of the checker's. */
export function applyClaimOverrides<T extends Claim>(
  claims: T[],
  overrides: ClaimOverrides,
): (T & { flipped?: true })[] {
  return claims.map((claim) => {
    const override = overrides.find((candidate) => appliesToClaim(candidate, claim));
    if (!override) return claim;
    return {
      ...claim,
      verdict: override.verdict,
      flipped: true,
      note: `a reviewer’s verdict; the checker said ${claim.verdict}`,
    };
  });
}

/** Returns `overrides` with a reviewer's `verdict` for the claim, or without its override if `verdict` is undefined. */
export function setClaimOverride(
  overrides: ClaimOverrides,
  { start, end }: Range,
  verdict?: ClaimOverrides[number]["verdict"],
): ClaimOverrides {
  return [
    ...overrides.filter((override) => !appliesToClaim(override, { start, end })),
    ...(verdict ? [{ start, end, verdict }] : []),
  ];
}
