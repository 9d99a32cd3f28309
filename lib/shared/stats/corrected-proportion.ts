import { computeNormalQuantile } from "./distributions";
import {
  combineEstimates,
  estimateProportion,
  createProportion,
  type IntervalEstimate,
  type Stratum,
} from "./proportions";
import { sumBy } from "./summaries";

/**
 * Answers with the same predicted label. `checked` of them had a blind review, and `hits` of those reviews gave the
 * cause.
 */
export interface PredictedStratum extends Stratum {
  /** Whether the cause is predicted for these answers. */
  predicted: boolean;
}

/**
 * Prediction-powered inference for labels: the predicted labels stratify all answers, and reviews estimate the
 * proportion of the cause in each stratum. A stratum with no review uses its predicted label and the interval [0, 1].
 */
export function estimateCorrectedProportion(strata: PredictedStratum[], designEffectFactor = 1): IntervalEstimate {
  const total = sumBy(strata, ({ size }) => size);
  const terms = strata.map(({ size, checked, hits, predicted }): [number, IntervalEstimate] => [
    size / total,
    // If all reviews agree, the interval is one-sided, so its open end gets the whole 5%.
    checked
      ? estimateProportion(createProportion(hits, checked), hits % checked ? 0.95 : 0.9)
      : { value: Number(predicted), low: 0, high: 1 },
  ]);
  const withinStrata = combineEstimates(terms);
  // Adds the sampling variance of the stratum sizes.
  const betweenVariance = sumBy(terms, ([weight, { value }]) => weight * (value - withinStrata.value) ** 2);
  const samplingMargin = computeNormalQuantile(0.975) * Math.sqrt((betweenVariance * designEffectFactor) / total);
  const { value, low, high } = combineEstimates([
    [1, withinStrata],
    [1, { value: 0, low: -samplingMargin, high: samplingMargin }],
  ]);
  return { value, low: Math.max(0, low), high: Math.min(1, high) };
}
