import { computeDecreasePValues, type PairedValues } from "@/lib/shared/stats/paired-permutation";
import {
  computeNullableMean,
  computeMetricMean,
  METRICS,
  getMetricValue,
  type Metric,
} from "@/lib/pipeline/views/eval-metrics";
import type { CasePair } from "./pair-cases";
import { isJudged, type EvalResult } from "@/lib/pipeline/views/eval-result";
import type { MetricChange } from "./responses";

/** One-sided significance level: the probability that equal runs fail, over all the tested metrics together. */
const ALPHA = 0.025;
const NOISE_MULTIPLE = 2;
/** A fall of `MIN_SUSPECT_FALL` with this p-value is inconclusive. Four newly failing cases and none fixed give 1/16. */
const SUSPECT_ALPHA = 0.075;
const MIN_SUSPECT_FALL = 0.1;
/**
 * A fall this large is inconclusive at any p-value, because no p-value is small on a few cases. On a small set, that
 * is any fall of the pass rate.
 */
const LARGE_FALL = { passRate: { smallSet: 1e-6, largeSet: 0.1 }, other: { smallSet: 0.3, largeSet: 0.2 } };
const SMALL_SET_SIZE = 20;

/** The other scores move with an answer's wording, so only a team's own threshold fails on them. */
const TESTED_METRICS: Metric[] = ["passRate", "recall", "hitRate", "mrr", "ndcg", "rightRefusals", "rightRoutes"];

/** A case's n-th row belongs to the n-th baseline run. */
function computeNoiseFloor(metric: Metric, pairs: CasePair[]): number | null {
  const values = pairs.map(({ baseline }) => baseline.flatMap((result) => getMetricValue(metric, result) ?? []));
  const repeated = values.filter(({ length }) => length > 1);
  // A few duplicate rows in one run do not count as a second run.
  if (repeated.length * 2 <= values.length) return null;
  const runCount = repeated.reduce((minLength, { length }) => Math.min(minLength, length), Infinity);
  const means = Array.from({ length: runCount }, (_, run) =>
    computeNullableMean(repeated.map((caseValues) => caseValues[run]!))!,
  );
  const overallMean = computeNullableMean(means)!;
  return Math.sqrt((2 * means.reduce((total, value) => total + (value - overallMean) ** 2, 0)) / (runCount - 1));
}

/** A row without `metric` gets its side's mean. If a side has no mean, all values are equal. */
function getPairedValues(metric: Metric, { baseline, candidate }: CasePair): PairedValues {
  const [before, after] = [computeMetricMean(metric, baseline), computeMetricMean(metric, candidate)];
  const listValues = (results: EvalResult[], mean: number | null): number[] =>
    results.map((result) => (before === null || after === null ? 0 : (getMetricValue(metric, result) ?? mean!)));
  return { baseline: listValues(baseline, before), candidate: listValues(candidate, after) };
}

/** Whether a fall that is not significant is still too large, or too nearly significant, to pass. */
function isSuspectFall(metric: Metric, fall: number, caseCount: number, p: number): boolean {
  const { smallSet, largeSet } = LARGE_FALL[metric === "passRate" ? metric : "other"];
  const largeFall = caseCount < SMALL_SET_SIZE ? smallSet : largeSet;
  return fall + 1e-9 >= Math.min(largeFall, p <= SUSPECT_ALPHA ? MIN_SUSPECT_FALL : 1);
}

/** How each metric moved over the cases that both runs were judged on. */
export function compareRuns(allPairs: CasePair[], noiseMultiple = NOISE_MULTIPLE): MetricChange[] {
  const pairs = allPairs
    .filter(({ change }) => change !== "unjudged" && change !== "new" && change !== "skipped")
    .map((pair) => ({ ...pair, baseline: pair.baseline.filter(isJudged) }));
  const hasRetrieval = pairs.some(({ shown }) => shown.retrieved);
  const hasAnswers = pairs.some(({ shown }) => shown.answer !== null);
  const columns = METRICS.flatMap((metric) => {
    if (!hasRetrieval && pairs.some(({ shown }) => shown.retrieval && metric in shown.retrieval)) return [];
    if (!hasAnswers && pairs[0] && metric in pairs[0].shown.scores) return [];
    const sides = pairs.map(({ baseline, candidate }) => {
      const [before, after] = [computeMetricMean(metric, baseline), computeMetricMean(metric, candidate)];
      return before === null || after === null ? null : { before, after };
    });
    const scored = sides.filter((side) => side !== null);
    if (scored.length === 0) return [];
    const baseline = computeNullableMean(scored.map(({ before }) => before))!;
    const candidate = computeNullableMean(scored.map(({ after }) => after))!;
    return { metric, cases: scored.length, baseline, candidate };
  });

  const tested = columns.filter(({ metric }) => TESTED_METRICS.includes(metric));
  const testedValues = tested.map(({ metric }) => pairs.map((pair) => getPairedValues(metric, pair)));
  const fallProbabilities = computeDecreasePValues(testedValues);
  const riseProbabilities = computeDecreasePValues(
    testedValues.map((column) =>
      column.map(({ baseline, candidate }) => ({ baseline: candidate, candidate: baseline })),
    ),
  );
  return columns.map((column) => {
    const change = column.candidate - column.baseline;
    const p =
      (change > 0 ? riseProbabilities : fallProbabilities)[
        tested.findIndex(({ metric }) => metric === column.metric)
      ] ?? null;
    const floor = p === null ? null : computeNoiseFloor(column.metric, pairs);
    const exceedsFloor = Math.abs(change) > noiseMultiple * (floor ?? 0);
    const isClear = p !== null && p <= ALPHA && exceedsFloor;
    const verdict = p === null ? null : !isClear ? "unclear" : change < 0 ? "worse" : "better";
    // Noisy baseline runs do not excuse a candidate that fails every case.
    const isBeyondNoise = exceedsFloor || (column.metric === "passRate" && column.candidate === 0);
    const isInconclusive =
      verdict === "unclear" && isBeyondNoise && isSuspectFall(column.metric, -change, column.cases, p!);
    return { ...column, p, noiseFloor: floor, verdict, isInconclusive };
  });
}
