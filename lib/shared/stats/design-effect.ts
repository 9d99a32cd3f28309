import { computeNormalQuantile, computeTQuantile } from "./distributions";
import { sumBy } from "./summaries";

export interface Cluster {
  size: number;
  hits: number;
}

const QUANTILE_LEVEL = 0.99;

/**
 * The factor by which correlation between the turns of a conversation inflates the variance of a proportion. Each
 * sample is compared with its own proportion. With few clusters the estimate is imprecise, so it is scaled by Student's
 * t.
 */
export function computeDesignEffect(samples: Cluster[][]): number {
  let observedVariance = 0;
  let binomialVariance = 0;
  let degreesOfFreedom = 0;
  for (const clusters of samples.filter(({ length }) => length > 1)) {
    const total = sumBy(clusters, ({ size }) => size);
    const proportion = sumBy(clusters, ({ hits }) => hits) / total;
    observedVariance +=
      sumBy(clusters, ({ size, hits }) => (hits - proportion * size) ** 2) / (1 - 1 / clusters.length);
    binomialVariance += (total * proportion * (1 - proportion)) / (1 - 1 / total);
    degreesOfFreedom += clusters.length - 1;
  }
  if (binomialVariance === 0 || samples.every((clusters) => clusters.every(({ size }) => size === 1))) return 1;
  return Math.max(
    1,
    (observedVariance / binomialVariance) *
      (computeTQuantile(QUANTILE_LEVEL, degreesOfFreedom) / computeNormalQuantile(QUANTILE_LEVEL)) ** 2,
  );
}
