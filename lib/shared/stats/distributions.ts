import { binomial, hypgeom, normal, studentt } from "jstat";

/** A report computes thousands of intervals, at a few confidence levels. */
const normalQuantiles = new Map<number, number>();

export function computeNormalQuantile(p: number): number {
  return normalQuantiles.getOrInsertComputed(p, () => normal.inv(p, 0, 1));
}

export function computeTQuantile(p: number, degreesOfFreedom: number): number {
  return studentt.inv(p, degreesOfFreedom);
}

/** The probability of at most `count` successes. */
export function computeBinomialCdf(count: number, trials: number, p: number): number {
  return binomial.cdf(count, trials, p);
}

/** Fisher's exact test, one-sided, that `higherCount` exceeds `lowerCount`. Each is a count out of `trials`. */
export function computeFisherPValue(higherCount: number, lowerCount: number, trials: number): number {
  return Number(hypgeom.cdf(lowerCount, 2 * trials, higherCount + lowerCount, trials));
}
