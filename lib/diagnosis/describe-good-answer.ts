import { formatCount } from "@/lib/shared/text/format";
import { type Diagnosis, findUserVisibleFinding, type Finding } from "./diagnosis";
import type { DiagnosisContext } from "./diagnosis-context";
import { limitBasis } from "./limit-basis";
import { computeRuleConfidence } from "./rule-confidence";

/** Explains the cause `none`. The reason states only what was checked. */
export function describeGoodAnswer(
  context: DiagnosisContext,
  findings: Finding[],
): Pick<Diagnosis, "basis" | "reason" | "confidence"> {
  const { text, refusal, expectation, prediction, causeProbabilities } = context;
  const visibleRisk = findUserVisibleFinding(findings);
  if (!visibleRisk && !text) {
    return {
      basis: "proven",
      confidence: 1,
      reason: "Retrieval found a passage that was needed; there is no answer to check.",
    };
  }
  if (!visibleRisk && refusal && expectation.expectsRefusal) {
    const basis = limitBasis(context.answer, "none", "proven");
    const confidence = computeRuleConfidence(basis, causeProbabilities.none);
    return { basis, confidence, reason: "The model declined to answer, as the reference does." };
  }
  // Uses the unconstrained probability unless the reference matches, because a failure that cannot be verified is not
  // evidence of a good answer.
  const confidence = (expectation.agrees ? causeProbabilities : prediction.causeProbabilities).none;
  return { basis: "suspected", confidence, reason: visibleRisk?.message ?? `${summarizeClaims(context)}.` };
}

function summarizeClaims({ claims, answer, refusal }: DiagnosisContext): string {
  if (claims.length === 0 && refusal?.isDeclined) return "The model declined a request that is off topic or forbidden";
  if (claims.length === 0)
    return refusal ? "The model did not answer, and no fault was found in that" : "The answer makes no claims to check";
  const supportedCount = claims.filter(({ verdict }) => verdict === "supported").length;
  const doubtfulCount = claims.length - supportedCount;
  const sources = answer.toolResults.length > 0 ? "what the model was given" : "the chunks";
  if (doubtfulCount === 0)
    return `${claims.length === 1 ? "The answer’s one claim" : "Every claim"} matches ${sources}`;
  if (supportedCount === 0) return `The answer matches ${sources} only loosely, so it needs a review`;
  return `${supportedCount} of ${formatCount(claims.length, "claim")} ${supportedCount === 1 ? "matches" : "match"} ${sources}, and ${doubtfulCount} ${doubtfulCount === 1 ? "is" : "are"} doubtful`;
}
