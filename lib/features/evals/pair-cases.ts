import { computeMetricMean } from "@/lib/pipeline/views/eval-metrics";
import { isJudged, type EvalResult } from "@/lib/pipeline/views/eval-result";

export const CASE_CHANGE_KINDS = ["broken", "unjudged", "stillBroken", "fixed", "new", "passing", "skipped"] as const;
export type CaseChangeKind = (typeof CASE_CHANGE_KINDS)[number];

/** One case, with all its rows in the baseline and the candidate. */
export interface CasePair {
  baseline: EvalResult[];
  candidate: EvalResult[];
  change: CaseChangeKind;
  /** The representative row: from the candidate if possible, and one that did not pass if there is one. */
  shown: EvalResult;
  /** Why it is unjudged or failing. */
  reason: string | null;
  mustPass: boolean;
}

/** Returns why `baseline` and `candidate` cannot be compared, or null if they can. */
function findIncomparableReason(baseline: EvalResult[], candidate: EvalResult[], allowNew: boolean): string | null {
  const after = candidate[0];
  if (!after) return "Missing from the candidate.";
  const unjudgedResult = candidate.find((result) => !isJudged(result));
  if (unjudgedResult)
    return `${unjudgedResult.status === "errored" ? "Errored" : "Unjudged"} in the candidate: ${unjudgedResult.reason}`;
  const before = baseline.find(isJudged);
  if (!before) {
    if (allowNew) return null;
    return baseline[0] ? `Not judged in the baseline: ${baseline[0].reason}` : "Missing from the baseline.";
  }
  if (before.answer !== null && candidate.some(({ answer }) => answer === null)) return "No answer in the candidate.";
  if (before.answer === null && after.answer !== null) return "No answer in the baseline.";
  if (before.retrieved && before.retrieval && !after.retrieved) return "The candidate does not list its chunks.";
  const removedExpectation = before.expects.find((name) => !after.expects.includes(name));
  const addedExpectation = after.expects.find((name) => !before.expects.includes(name));
  return removedExpectation
    ? `Only the baseline has ${removedExpectation}.`
    : addedExpectation
      ? `Only the candidate has ${addedExpectation}.`
      : null;
}

function buildPair(baseline: EvalResult[], candidate: EvalResult[], allowNew: boolean): CasePair {
  const allResults = [...candidate, ...baseline];
  const shown = candidate.find(({ status }) => status !== "passed") ?? allResults[0]!;
  const mustPass = allResults.some((result) => result.mustPass);
  const createPair = (change: CaseChangeKind, reason = shown.reason): CasePair => ({
    baseline,
    candidate,
    change,
    shown,
    reason,
    mustPass,
  });
  // A case with nothing to check in either run cannot conceal a regression.
  if (!mustPass && baseline.length && candidate.length && allResults.every(({ status }) => status === "unscorable"))
    return createPair("skipped");
  const problem = findIncomparableReason(baseline, candidate, allowNew);
  if (problem) return createPair("unjudged", problem);
  const [before, after] = [computeMetricMean("passRate", baseline), computeMetricMean("passRate", candidate) ?? 0];
  if (before === null) return createPair("new");
  if (after === 1) return createPair(before < 1 ? "fixed" : "passing");
  return createPair(after < before ? "broken" : "stillBroken");
}

/** Pairs by `caseId`, or else by question. The order of the rows makes no difference. */
export function pairCases(baseline: EvalResult[], candidate: EvalResult[], allowNew = false): CasePair[] {
  const ambiguousKeys = new Set<string>();
  for (const side of [baseline, candidate]) {
    for (const [key, rows] of Map.groupBy(side, (result) => result.key))
      if (rows.some(({ variant }) => variant !== rows[0]?.variant)) ambiguousKeys.add(key);
  }
  const getPairKey = ({ key, variant }: EvalResult): string => (ambiguousKeys.has(key) ? key + variant : key);
  const [before, after] = [Map.groupBy(baseline, getPairKey), Map.groupBy(candidate, getPairKey)];
  const keys = [...new Set([...before.keys(), ...after.keys()])].sort();
  return keys.map((key) => buildPair(before.get(key) ?? [], after.get(key) ?? [], allowNew));
}
