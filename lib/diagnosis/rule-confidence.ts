import type { FindingBasis } from "./diagnosis";

/** The probability that a rule's suspected finding is right, when the diagnoser does not predict its cause. */
const RULE_PRECISION = 0.7;

/** The confidence in a cause that a rule found, and to which the diagnoser gives `predictedProbability`. */
export function computeRuleConfidence(basis: FindingBasis, predictedProbability = 0): number {
  return basis === "proven" ? 1 : 1 - (1 - RULE_PRECISION) * (1 - predictedProbability);
}
