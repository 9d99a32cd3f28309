import { getFindingCause, type Finding } from "../diagnosis";
import type { DiagnosisContext } from "../diagnosis-context";
import { isSameRule } from "../instructions/predicted-violations";

/** Whether `finding` is a heuristic finding about text in which an LLM found no such fault. */
export function isRefuted({ answer, prediction }: DiagnosisContext, finding: Finding): boolean {
  const { statedCause, rules } = prediction;
  if (!statedCause || finding.basis === "proven") return false;
  const { kind, pointer } = finding;
  const cause = getFindingCause(finding);
  if (cause === "instruction" && pointer.rule)
    return !rules.some(({ text, violationProbability }) => violationProbability && isSameRule(text, pointer.rule!));
  if (cause === statedCause || prediction.hasUnreadEvidence) return false;
  // The LLM does not see a newer edition that the pipeline dropped.
  if (kind === "mismatch.older_edition")
    return answer.chunks.some(({ text, inPrompt }) => text === pointer.needed?.text && inPrompt !== false);
  return kind === "mismatch.withdrawn" || kind === "unsupported.citation";
}
