import type { RulePrediction } from "../diagnoser";
import type { DiagnosisFacts } from "../diagnosis-context";
import type { CheckedRule } from "./check-rules";

/** The diagnoser and the parser split a prompt separately, so one's rule can be part of the other's. */
export function isSameRule(a: string, b: string): boolean {
  const [first, second] = [a, b].map((text) => text.replace(/[^\p{L}\p{N}]/gu, "")) as [string, string];
  return first.includes(second) || second.includes(first);
}

/**
 * A deterministic check overrides the diagnoser, unless the rule may have a second requirement that was not checked.
 */
function isVerifiedByCount({ rule, results }: CheckedRule): boolean {
  const isCounted =
    results.length > 0 &&
    results.every(({ kind, result }) => ["length", "language"].includes(kind) && result === "kept");
  return isCounted && !/[,;&]| and /.test(rule);
}

/** The rules that the answer may violate, by descending probability. */
export function listPredictedViolations({ prediction, countedRules }: DiagnosisFacts): RulePrediction[] {
  if (prediction.rules.length === 0) return [];
  // An LLM is given the counts, and reads the rule better than the parser does.
  const verifiedRules = prediction.statedCause ? [] : countedRules.filter(isVerifiedByCount);
  return prediction.rules
    .filter(
      ({ text, violationProbability }) =>
        violationProbability > 0 && !verifiedRules.some(({ rule }) => isSameRule(rule, text)),
    )
    .sort((a, b) => b.violationProbability - a.violationProbability);
}
