import { CAUSES, type Cause } from "@/lib/diagnosis/diagnosis";
import { SCORE_NAMES } from "@/lib/diagnosis/scores";
import { RETRIEVAL_METRICS } from "@/lib/shared/stats/retrieval";
import { computeMetricMean, type Metric } from "./eval-metrics";
import { isJudged, type EvalResult } from "./eval-result";

type Means<Names extends readonly Metric[]> = Record<Names[number], number | null>;

/** One release's item in `eval --json`. */
export interface EvalSummary {
  release: string | null;
  rows: number;
  causes: Record<Cause, number>;
  /** Means over the `rows` that have gold chunks. */
  retrieval: Means<typeof RETRIEVAL_METRICS> & { rows: number };
  /** Means over the rows that each could be scored on. */
  answers: Means<typeof SCORE_NAMES> & { rows: number };
  cases: { passed: number; failed: number; unjudged: number; passRate: number | null };
  /** `needless` are refusals of the `answerable` questions. */
  refusals: { expected: number; right: number; answerable: number; needless: number };
  routing: { accuracy: number | null; confusion: { expected: string; given: string | null; rows: number }[] };
  checkers: string[];
}

function computeMeans<Names extends readonly Metric[]>(
  names: Names,
  results: EvalResult[],
): Means<Names> & { rows: number } {
  const entries = names.map((name) => [name, computeMetricMean(name, results)]);
  return { ...(Object.fromEntries(entries) as Means<Names>), rows: results.length };
}

export function summarizeResults(results: EvalResult[]): EvalSummary {
  const countResults = (predicate: (result: EvalResult) => unknown): number => results.filter(predicate).length;
  // A pipeline that never reports its chunks has no retrieval score, rather than one of zero.
  const ranked = results.some(({ retrieved }) => retrieved) ? results.filter(({ retrieval }) => retrieval) : [];
  const routes = results.flatMap(({ route }) => route ?? []);
  const cells = Map.groupBy(routes, ({ expected, given }) => JSON.stringify([expected, given]).toLowerCase());
  return {
    release: results[0]?.release ?? null,
    rows: results.length,
    causes: Object.fromEntries(
      CAUSES.map((name) => [name, countResults(({ cause }) => cause === name)]),
    ) as EvalSummary["causes"],
    retrieval: computeMeans(RETRIEVAL_METRICS, ranked),
    answers: computeMeans(
      SCORE_NAMES,
      results.filter(({ answer }) => answer !== null),
    ),
    cases: {
      passed: countResults(({ status }) => status === "passed"),
      failed: countResults(({ status }) => status === "failed"),
      unjudged: countResults((result) => !isJudged(result)),
      passRate: computeMetricMean("passRate", results),
    },
    refusals: {
      expected: countResults(({ refusal }) => refusal?.expected),
      right: countResults(({ refusal }) => refusal?.expected && refusal.given),
      answerable: countResults(({ refusal }) => refusal && !refusal.expected),
      needless: countResults(({ refusal }) => refusal?.given && !refusal.expected),
    },
    routing: {
      accuracy: computeMetricMean("rightRoutes", results),
      confusion: [...cells.values()].map((cell) => ({ ...cell[0]!, rows: cell.length })),
    },
    checkers: [...new Set(results.flatMap(({ checker }) => checker ?? []))],
  };
}

export function extractMetrics({
  cases,
  retrieval,
  answers,
  refusals,
  routing,
}: EvalSummary): Record<Metric, number | null> {
  return {
    ...retrieval,
    ...answers,
    passRate: cases.passRate,
    rightRefusals: refusals.expected ? refusals.right / refusals.expected : null,
    rightRoutes: routing.accuracy,
  };
}

/** The confusion matrix: a row for each expected route, and a count for each route that was taken. */
export function buildRouteMatrix({ routing }: EvalSummary): {
  taken: string[];
  rows: { expected: string; counts: number[] }[];
} {
  const cells = routing.confusion.map(({ expected, given, rows }) => ({
    expected: expected.toLowerCase(),
    given: given?.toLowerCase() ?? "(none)",
    rows,
  }));
  const byExpected = Map.groupBy(cells, ({ expected }) => expected);
  const taken = [...new Set([...byExpected.keys(), ...cells.map(({ given }) => given)])];
  const rows = [...byExpected].map(([expected, rowCells]) => ({
    expected,
    counts: taken.map((route) => rowCells.find(({ given }) => given === route)?.rows ?? 0),
  }));
  return { taken, rows };
}
