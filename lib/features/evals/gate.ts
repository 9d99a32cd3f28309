import { CAUSES, isFailure, type Cause } from "@/lib/diagnosis/diagnosis";
import { formatCount } from "@/lib/shared/text/format";
import { compareRuns } from "./compare-runs";
import {
  formatMetric,
  computeNullableMean,
  getMetricLabel,
  METRICS,
  type Metric,
} from "@/lib/pipeline/views/eval-metrics";
import { CASE_CHANGE_KINDS, pairCases, type CaseChangeKind, type CasePair } from "./pair-cases";
import { isJudged, type EvalResult } from "@/lib/pipeline/views/eval-result";
import { extractMetrics, summarizeResults } from "@/lib/pipeline/views/eval-summary";
import type { GateCheck, GateVerdict, MetricChange } from "./responses";

/** What `--max` can limit: a cause's share of the rows, or the number of newly broken cases. */
export const LIMIT_NAMES = [...CAUSES.filter(isFailure), "broken" as const];

const VERDICT_TITLES = { pass: "Passed", worse: "Failed", unjudged: "Inconclusive" };

export interface GateRules {
  k: number;
  min?: Partial<Record<Metric, number>>;
  max?: Partial<Record<Cause | "broken", number>>;
  noiseMultiple?: number;
  /** Cases that the baseline lacks are checked only against must-pass and the thresholds. */
  allowNew?: boolean;
}

export interface GateDecision {
  verdict: GateVerdict;
  /** The verdict on the cases that both runs were judged on. Differs from `verdict` only if a case was not. */
  judgedVerdict: GateVerdict;
  headline: string;
  checks: GateCheck[];
  metrics: MetricChange[];
  cases: Record<CaseChangeKind, CasePair[]>;
  /** The checkers that diagnosed the rows of either side. */
  checkers: string[];
}

const createCheck = (name: string, isPassed: boolean, message: string): GateCheck => ({
  name,
  status: isPassed ? "passed" : "failed",
  message,
});

export function formatPValue(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
}

function describeFalls(metrics: MetricChange[], k: number): string {
  return metrics
    .map(
      ({ metric, baseline, candidate }) =>
        `${getMetricLabel(metric, k)} fell from ${formatMetric(baseline)} to ${formatMetric(candidate)}`,
    )
    .join("; ");
}

function checkRegression(metrics: MetricChange[], k: number): GateCheck {
  const name = "No regression";
  const worse = metrics.filter(({ verdict }) => verdict === "worse");
  if (worse.length)
    return createCheck(name, false, `${describeFalls(worse, k)}. The drop is statistically significant.`);
  const inconclusive = metrics.find(({ isInconclusive }) => isInconclusive);
  if (!inconclusive) return createCheck(name, true, "No significant regression.");
  const fall = `${describeFalls([inconclusive], k)} on ${formatCount(inconclusive.cases, "case")}`;
  return {
    name,
    status: "unjudged",
    message: `${fall}: too few cases to test for significance. Fix the failing cases, or add more cases or baseline runs.`,
  };
}

function checkThresholds(
  candidate: EvalResult[],
  brokenCount: number,
  { k, min = {}, max = {} }: GateRules,
): GateCheck[] {
  const values = extractMetrics(summarizeResults(candidate));
  const judged = candidate.filter(isJudged);
  const minChecks = METRICS.flatMap((metric): GateCheck[] => {
    const [minValue, value, label] = [min[metric], values[metric], getMetricLabel(metric, k)];
    if (minValue === undefined) return [];
    const name = `${metric} at least ${minValue}`;
    if (value === null) return [{ name, status: "unjudged", message: `${label} could not be scored on any row.` }];
    return [createCheck(name, value >= minValue - 1e-9, `${label} is ${formatMetric(value)} (minimum: ${minValue}).`)];
  });
  const maxChecks = LIMIT_NAMES.flatMap((limit) => {
    const maxValue = max[limit];
    if (maxValue === undefined) return [];
    const value =
      limit === "broken"
        ? brokenCount
        : (computeNullableMean(judged.map(({ measured }) => Number(measured === limit))) ?? 0);
    const valueDescription =
      limit === "broken"
        ? `${formatCount(brokenCount, "case")} newly failing`
        : `The share of ${limit} is ${formatMetric(value)}`;
    return createCheck(
      `${limit} at most ${maxValue}`,
      value <= maxValue + 1e-9,
      `${valueDescription} (maximum: ${maxValue}).`,
    );
  });
  return [...minChecks, ...maxChecks];
}

const listCheckers = (results: EvalResult[]): string[] => [...new Set(results.flatMap(({ checker }) => checker ?? []))];

const getSortPriority = ({ shown, mustPass }: CasePair): number =>
  2 * Number(shown.status !== "passed") + Number(mustPass);

function checkCompleteness(unjudgedCount: number, judgedCount: number): GateCheck {
  const name = "Every case judged";
  if (unjudgedCount)
    return {
      name,
      status: "unjudged",
      message: `${formatCount(unjudgedCount, "case")} ${unjudgedCount === 1 ? "is" : "are"} missing, errored or unjudged.`,
    };
  if (judgedCount === 0)
    return { name, status: "unjudged", message: "No case is in both runs with an answer or gold chunks." };
  return createCheck(name, true, `${formatCount(judgedCount, "case")} compared.`);
}

/** A weaker checker finds fewer failures, which would hide a regression. A row with no answer needs no checker. */
function checkSameChecker(baseline: EvalResult[], candidate: EvalResult[]): GateCheck[] {
  const [before, after] = [baseline, candidate].map((results) =>
    listCheckers(results.filter((result) => result.answer !== null && isJudged(result)))
      .sort()
      .join(", "),
  );
  if (!before || !after || before === after) return [];
  return [{ name: "Same checker", status: "unjudged", message: "The runs were diagnosed by different checkers." }];
}

function joinMessages(status: GateCheck["status"], checks: GateCheck[]): string {
  return checks.flatMap((check) => (check.status === status ? check.message : [])).join(" ");
}

/** A failed check outranks an inconclusive fall. */
function decideVerdict(checks: GateCheck[], cases: GateDecision["cases"]): { verdict: GateVerdict; reason: string } {
  const counts = `${cases.broken.length} newly failing, ${cases.fixed.length} fixed, ${cases.stillBroken.length} still failing.`;
  const [failed, unjudged] = [joinMessages("failed", checks), joinMessages("unjudged", checks)];
  if (failed) return { verdict: "worse", reason: `${failed} ${counts}` };
  if (unjudged) return { verdict: "unjudged", reason: `${unjudged} ${counts}` };
  const advice =
    cases.broken.length > cases.fixed.length
      ? " Noise can explain so few new failures. If the pipeline never varies, add --max broken=0."
      : "";
  return { verdict: "pass", reason: `No significant regression: ${counts}${advice}` };
}

/** Decides whether `candidate` passes. `baseline` holds the rows of all baseline runs, concatenated. */
export function evaluateGate(baseline: EvalResult[], candidate: EvalResult[], rules: GateRules): GateDecision {
  const pairs = pairCases(baseline, candidate, rules.allowNew);
  const sortedPairs = pairs.toSorted((a, b) => getSortPriority(b) - getSortPriority(a));
  const cases = Object.fromEntries(
    CASE_CHANGE_KINDS.map((name) => [name, sortedPairs.filter(({ change }) => change === name)]),
  ) as GateDecision["cases"];
  const metrics = compareRuns(pairs, rules.noiseMultiple);
  const mustPassPairs = pairs.filter(({ mustPass }) => mustPass);
  const failedCount = mustPassPairs.filter(
    ({ shown, candidate: rows }) => rows.length && shown.status === "failed",
  ).length;
  const judgedCount = metrics[0]?.cases ?? 0;
  const regressionCheck = checkRegression(metrics, rules.k);
  const checks = [
    checkCompleteness(cases.unjudged.length, judgedCount),
    ...checkSameChecker(baseline, candidate),
    regressionCheck,
    ...(mustPassPairs.length
      ? [
          createCheck(
            "Must-pass cases",
            failedCount === 0,
            `${failedCount} of ${formatCount(mustPassPairs.length, "must-pass case")} failed.`,
          ),
        ]
      : []),
    ...checkThresholds(candidate, cases.broken.length, rules),
  ];

  // Missing data outranks every other check.
  const missingDataChecks = checks.filter((check) => check.status === "unjudged" && check !== regressionCheck);
  const { verdict, reason } = decideVerdict(
    checks.filter((check) => !missingDataChecks.includes(check)),
    cases,
  );
  const details = { checks, metrics, cases, checkers: listCheckers([...baseline, ...candidate]) };
  if (missingDataChecks.length === 0)
    return { verdict, judgedVerdict: verdict, headline: `${VERDICT_TITLES[verdict]}. ${reason}`, ...details };
  const hasJudgedVerdict = judgedCount > 0 && missingDataChecks.length === 1 && cases.unjudged.length > 0;
  const remainder = hasJudgedVerdict
    ? `Verdict on the other ${formatCount(judgedCount, "case")}: ${VERDICT_TITLES[verdict].toLowerCase()}. ${reason}`
    : joinMessages("failed", checks);
  return {
    verdict: "unjudged",
    judgedVerdict: hasJudgedVerdict ? verdict : "unjudged",
    headline: `Inconclusive. ${joinMessages("unjudged", missingDataChecks)} ${remainder}`.trim(),
    ...details,
  };
}
