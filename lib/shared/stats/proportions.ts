import { computeNormalQuantile } from "./distributions";
import { computeWilsonInterval, type Interval } from "./intervals";
import { sumBy } from "./summaries";

/** An estimated proportion (`value`) and its effective sample size (`size`). */
export interface Proportion {
  value: number;
  size: number;
}

export interface IntervalEstimate extends Interval {
  value: number;
}

/**
 * Answers with equal sampling probability: `size` in total, `checked` in the sample, and `hits` sampled with the cause.
 */
export interface Stratum {
  size: number;
  checked: number;
  hits: number;
}

/** Weights each stratum by its `size`, regardless of its sampling rate. */
export function computeWeightedProportion(strata: Stratum[], designEffectFactor = 1): Proportion {
  const sampledStrata = strata.filter(({ checked }) => checked > 0);
  const total = sumBy(sampledStrata, ({ size }) => size);
  if (total === 0) return { value: 0, size: 0 };
  const value = sumBy(sampledStrata, ({ size, checked, hits }) => (size * hits) / checked) / total;
  // Adding half a hit prevents zero variance for a sample with no hits.
  const computeSmoothedProportion = ({ hits, checked }: Stratum): number => (hits + 0.5) / (checked + 1);
  const subsamplingVariance = sumBy(sampledStrata, (stratum) => {
    const { size, checked } = stratum;
    return (
      (size / total) ** 2 *
      (1 / checked - 1 / size) *
      computeSmoothedProportion(stratum) *
      (1 - computeSmoothedProportion(stratum))
    );
  });
  const overallProportion =
    sumBy(sampledStrata, (stratum) => stratum.size * computeSmoothedProportion(stratum)) / total;
  return {
    value,
    size: 1 / (designEffectFactor / total + subsamplingVariance / (overallProportion * (1 - overallProportion))),
  };
}

export function createProportion(hits: number, total: number, designEffectFactor = 1): Proportion {
  return { value: total && hits / total, size: total / designEffectFactor };
}

export function estimateProportion({ value, size }: Proportion, confidence = 0.95): IntervalEstimate {
  return { value, ...computeWilsonInterval(value * size, size, confidence) };
}

/** A weighted sum of independent estimates. The interval is derived from theirs by Zou and Donner's MOVER. */
export function combineEstimates(terms: [weight: number, IntervalEstimate][]): IntervalEstimate {
  const value = sumBy(terms, ([weight, term]) => weight * term.value);
  const computeMargin = (selectBound: typeof Math.min): number =>
    Math.hypot(
      ...terms.map(([weight, term]) => selectBound(weight * term.low, weight * term.high) - weight * term.value),
    );
  return { value, low: value - computeMargin(Math.min), high: value + computeMargin(Math.max) };
}

/** `after` minus `before`, with Newcombe's interval. */
export function estimateDifference(before: Proportion, after: Proportion, confidence = 0.95): IntervalEstimate {
  return combineEstimates([
    [-1, estimateProportion(before, confidence)],
    [1, estimateProportion(after, confidence)],
  ]);
}

const POWER = 0.8;

/**
 * The factor by which each sample must grow to detect the current difference with 80% power. Only `after` grows if that
 * suffices.
 */
export function computeRequiredGrowth(
  before: Proportion,
  after: Proportion,
  confidence: number,
): [before: number, after: number] {
  // Adds two successes and two failures, so that a sample with no hits has nonzero variance.
  const [beforeVariance = 0, afterVariance = 0] = [before, after].map(({ value, size }) => {
    const proportion = (value * size + 2) / (size + 4);
    return (proportion * (1 - proportion)) / size;
  });
  const maxVariance =
    ((after.value - before.value) / (computeNormalQuantile((1 + confidence) / 2) + computeNormalQuantile(POWER))) ** 2;
  // A very small sample can be inconclusive even when the formula gives a factor below 1.
  const clampFactor = (factor: number): number => Math.max(factor, 1.25);
  if (beforeVariance < maxVariance / 2) return [1, clampFactor(afterVariance / (maxVariance - beforeVariance))];
  const commonFactor = clampFactor((beforeVariance + afterVariance) / maxVariance);
  return [commonFactor, commonFactor];
}
