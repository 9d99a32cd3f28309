import { RETRIEVAL_METRICS } from "@/lib/shared/stats/retrieval";
import { SCORE_NAMES } from "@/lib/diagnosis/scores";
import { isJudged, type EvalResult } from "./eval-result";

export const METRICS = ["passRate", ...RETRIEVAL_METRICS, ...SCORE_NAMES, "rightRefusals", "rightRoutes"] as const;
export type Metric = (typeof METRICS)[number];

export function getMetricLabel(metric: Metric, k: number): string {
  return {
    passRate: "Pass rate",
    recall: `Recall@${k}`,
    hitRate: `Hit rate@${k}`,
    precision: `Precision@${k}`,
    mrr: `MRR@${k}`,
    ndcg: `nDCG@${k}`,
    faithfulness: "Faithfulness",
    answerRelevance: "Answer relevance",
    contextPrecision: "Context precision",
    contextRecall: "Context recall",
    rightRefusals: "Refusal accuracy",
    rightRoutes: "Routing accuracy",
  }[metric];
}

/** From 0 to 1, and higher is better. Null if `metric` does not apply to `result`. */
export function getMetricValue(metric: Metric, result: EvalResult): number | null {
  const { refusal, route } = result;
  switch (metric) {
    case "passRate":
      return isJudged(result) ? Number(result.status === "passed") : null;
    case "rightRefusals":
      return refusal?.expected ? Number(refusal.given) : null;
    case "rightRoutes":
      return route && Number(route.expected.toLowerCase() === route.given?.toLowerCase());
    case "faithfulness":
    case "answerRelevance":
    case "contextPrecision":
    case "contextRecall":
      return result.scores[metric];
    default:
      return result.retrieval?.[metric] ?? null;
  }
}

/** Ignores nulls. Returns null if no value remains. */
export function computeNullableMean(values: (number | null)[]): number | null {
  let [total, count] = [0, 0];
  for (const value of values) if (value !== null) [total, count] = [total + value, count + 1];
  return count ? total / count : null;
}

export function computeMetricMean(metric: Metric, results: EvalResult[]): number | null {
  // The gate calls this many times for each case, which usually has one row on each side.
  if (results.length === 1) return getMetricValue(metric, results[0]!);
  return computeNullableMean(results.map((result) => getMetricValue(metric, result)));
}

export function formatMetric(value: number | null): string {
  return value === null ? "–" : value.toFixed(3);
}
