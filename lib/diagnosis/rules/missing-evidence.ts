import type { EvidenceGap } from "@/lib/assembly/answer";
import { truncateAtWord } from "@/lib/shared/text/truncate-at-word";
import { formatCount } from "@/lib/shared/text/format";
import { getFindingCause, type FindingPointer } from "../diagnosis";
import type { CandidateFinding, DiagnosisRule } from "../diagnosis-context";
import { toRange } from "../wording";
import { isStepFailureFinding } from "./failed-stage";
import type { FindingSubkind } from "../finding-kinds";

const GAP_MESSAGES: Record<EvidenceGap["kind"], string> = {
  attributes_dropped:
    "The tracing library dropped part of this trace, so the answer cannot be judged; raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT in the application.",
  text_cut:
    "Some text in this trace was cut short, so the answer cannot be judged; send shorter chunks, or raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT if it is set.",
  chunk_text_missing:
    "The trace lists chunks without their text, so the answer cannot be judged; record each chunk’s text on the retrieval span.",
  documents_unreadable:
    "The retrieved documents are in a form that could not be read, so the answer cannot be judged; record them as a list with an id and text for each.",
  content_missing:
    "The trace leaves out the text of messages, so the answer cannot be judged; turn on content capture in the tracing library.",
  content_external:
    "The trace holds only a URI for some of its content, so the answer cannot be judged; record the content on the span as well as its *_ref attribute.",
};

/** Reports the missing evidence that prevented a diagnosis. It is the cause only if no other rule applies. */
export const findMissingEvidence: DiagnosisRule = (context, earlier) => {
  const { answer, text, uncheckedClaims, refusal, isFullyRecorded, expectation } = context;
  const createFindings = (
    kind: FindingSubkind<"undetermined">,
    message: string,
    pointer: FindingPointer = {},
  ): CandidateFinding[] => [{ kind: `undetermined.${kind}`, basis: "suspected", message, pointer }];
  const isUnverifiableRefusal =
    refusal?.isDeclined === false &&
    (!isFullyRecorded || context.prediction.hasUnreadEvidence) &&
    !expectation.expectsRefusal;
  const isExplained = answer.answer === "" || answer.finishReason === "tool_calls" || expectation.goldSeen.length > 0;
  if (text ? uncheckedClaims.length === 0 && !isUnverifiableRefusal : isExplained) return [];
  if (earlier.some(isStepFailureFinding) || (!text && ["interrupted", "error"].includes(answer.finishReason ?? "")))
    return [];

  const gap = answer.gaps[0];
  if (gap) return createFindings("gap", GAP_MESSAGES[gap.kind], { spanId: gap.spanId });
  // A run that only retrieves is judged by what it retrieved.
  if (!text && earlier.some((finding) => !finding.isWeak && getFindingCause(finding) === "missing_context")) return [];
  if (!text) {
    return createFindings(
      "no_answer",
      "No answer was recorded, so there is nothing to check; record the model’s reply along with the question.",
    );
  }
  if (answer.retrieval === "unrecorded") {
    return createFindings(
      "unrecorded_retrieval",
      "Nothing records what was retrieved, so the answer cannot be checked; send the chunks and their text along with it.",
    );
  }
  if (!isFullyRecorded) return createFindings("gap", GAP_MESSAGES.chunk_text_missing);
  const [claim] = uncheckedClaims;
  if (!claim)
    return createFindings(
      "unchecked",
      "The context is too long for the checker to read all of it; read it yourself to judge the refusal.",
    );
  const reasonSuffix = claim.note
    ? ` (${claim.note[0]!.toLowerCase()}${truncateAtWord(claim.note.slice(1), 100)})`
    : "";
  return createFindings(
    "unchecked",
    `${formatCount(uncheckedClaims.length, "claim")} could not be checked${reasonSuffix}; read the answer yourself to judge it.`,
    { text: toRange(claim) },
  );
};
