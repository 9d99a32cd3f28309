import type { StepError } from "@/lib/assembly/answer";
import { splitSentences } from "@/lib/diagnosis/text/sentences";
import type { DiagnosisContext, CandidateFinding, DiagnosisRule } from "../diagnosis-context";
import { quoteText } from "../wording";

const FIX = "fix that step or add a fallback";
const FAILURE_NOTICE =
  /\b(?:i|we)(?:['’]\w+)?(?: \w+){0,2}? (?:can['’]t|cannot|could(?:n['’]t| not)|unable|(?:was|were)n['’]t able|not able|having trouble|ran into)\b|\b(?:went wrong|try again|an error|timed out|(?:currently|temporarily) (?:unavailable|down))\b/i;

/** Whether the text only tells the user that there is no answer. */
function isFailureNotice({ text, refusal, claims }: DiagnosisContext, { blocked }: StepError): boolean {
  if (refusal) return !refusal.isDeclined;
  if (blocked === "model" && !claims.some(({ verdict }) => verdict === "supported")) return true;
  const firstClaimEnd = claims.find(({ verdict }) => verdict === "supported")?.end;
  return splitSentences(text)
    .slice(0, 2)
    .some(({ start, end }) => start < (firstClaimEnd ?? Infinity) && FAILURE_NOTICE.test(text.slice(start, end)));
}

/**
 * Whether a finding attributes the missing chunks or answer to a failed step, so that other rules need not explain
 * them.
 */
export const isStepFailureFinding = ({ kind }: Pick<CandidateFinding, "kind">): boolean =>
  ["error", "missing_context.failed_step", "undetermined.cancelled"].includes(kind);

export const findFailedStage: DiagnosisRule = (context) => {
  const { answer, text, claims, sources } = context;
  const { error } = answer;
  if (!error) return [];
  const description = `The step ${quoteText(error.name, 40)} failed${error.message ? ` with ${quoteText(error.message, 80)}` : ""}`;
  const createFindings = (
    kind: CandidateFinding["kind"],
    consequence: string,
    basis: CandidateFinding["basis"] = "proven",
  ): CandidateFinding[] => [
    { kind, basis, pointer: { spanId: error.spanId }, message: `${description}, ${consequence}.` },
  ];
  if (error.cancelled) {
    const message = `The request was cancelled during ${quoteText(error.name, 40)}, as when a user leaves; if that is common, reduce latency.`;
    return [
      {
        kind: text ? "cancelled" : "undetermined.cancelled",
        basis: "proven",
        pointer: { spanId: error.spanId },
        message,
      },
    ];
  }
  if (!text && answer.gaps.some(({ kind }) => kind === "content_missing"))
    return createFindings("recovered_error", "though the model still replied");
  if (!text) return createFindings("error", `so the user got no answer; ${FIX}`);
  if (error.blocked && isFailureNotice(context, error))
    return createFindings(
      "error",
      `so the reply has no answer; ${FIX}`,
      error.blocked === "search" || error.blocked === "model" ? "proven" : "suspected",
    );
  if ((error.blocked === "search" || error.blocked === "tool") && sources.length === 0 && claims.length > 0)
    return createFindings("missing_context.failed_step", `so the model answered without context; ${FIX}`, "suspected");
  return createFindings("recovered_error", "though the user still got an answer");
};
