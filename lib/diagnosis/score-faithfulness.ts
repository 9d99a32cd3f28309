// Browsers load this file, so it imports no checker.
import type { Claim } from "./diagnosis";

/** From 0 to 1, or null with the reason that it could not be scored. A mean leaves nulls out. */
export type MetricScore = { value: number; why?: undefined } | { value: null; why: string };

export const createUnscored = (reason: string): MetricScore => ({ value: null, why: reason });
export const createScore = (numerator: number, denominator: number): MetricScore => ({
  value: Math.round((1000 * numerator) / denominator) / 1000,
});

export function scoreFaithfulness(claims: Claim[]): MetricScore {
  if (claims.length === 0) return createUnscored("The answer makes no claims");
  // Only claims that are not supported can be unchecked, so the remaining claims would be a biased sample.
  const unchecked = claims.find(({ verdict }) => verdict === "unchecked");
  if (unchecked) return createUnscored(unchecked.note ?? "Some claims were not checked");
  const credits = claims.map(({ verdict }): number => (verdict === "supported" ? 1 : verdict === "doubtful" ? 0.5 : 0));
  return createScore(
    credits.reduce((a, b) => a + b),
    claims.length,
  );
}
