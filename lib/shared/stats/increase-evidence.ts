import type { Proportion } from "./proportions";

/** Of the prior on the size of the increase. Any value is valid; one near the true increase detects it soonest. */
const PRIOR_STANDARD_DEVIATION = 0.08;

function computeDivergence({ value, size }: Proportion, pooled: number): number {
  const computeTerm = (proportion: number, expected: number): number =>
    proportion > 0 ? proportion * Math.log(proportion / expected) : 0;
  return size * (computeTerm(value, pooled) + computeTerm(1 - value, 1 - pooled));
}

/**
 * A mixture likelihood ratio (Robbins) for an increase from `before` to `after`. With no increase, the probability that
 * it ever reaches x is at most about 1/x, however often it is evaluated.
 */
export function computeIncreaseEvidence(before: Proportion, after: Proportion): number {
  if (!before.size || !after.size || after.value <= before.value) return 0;
  const pooled = (before.value * before.size + after.value * after.size) / (before.size + after.size);
  const varianceRatio = PRIOR_STANDARD_DEVIATION ** 2 / (pooled * (1 - pooled) * (1 / before.size + 1 / after.size));
  // Uses the binomial likelihood, because a z-score overstates the evidence of a few failures.
  const logLikelihood = computeDivergence(before, pooled) + computeDivergence(after, pooled);
  return Math.exp((logLikelihood * varianceRatio) / (1 + varianceRatio)) / Math.sqrt(1 + varianceRatio);
}
