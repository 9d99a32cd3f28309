import type { Answer, Passage } from "@/lib/assembly/answer";
import { getTermIndex } from "@/lib/diagnosis/text/term-index";
import { findNearestPassage } from "@/lib/diagnosis/text/nearest-passage";
import type { Finding } from "../diagnosis";
import type { DiagnosisContext, DiagnosisRule } from "../diagnosis-context";
import { isRewriteOffTopic, listQuestionTerms } from "../lexical/question-terms";
import { type PassageLoss, LOSS_MESSAGES } from "../losses";
import { getUsedChunkIndexes } from "../used-chunks";
import { formatChunkName, formatPassageName, quoteText, quoteRange, toRange } from "../wording";
import { findRiskiestClaim } from "./describe-unsupported";
import type { FindingSubkind } from "../finding-kinds";

const FIX = "add a document that covers it, or fix the search if one exists";

export function describeMissingContext(context: DiagnosisContext): Finding | null {
  const { answer, text, sources, refusal, badClaims, claims } = context;
  const unsupportedClaim = refusal && badClaims.length === 0 ? undefined : findRiskiestClaim(context);
  const range = unsupportedClaim ?? refusal;
  const consequence = unsupportedClaim
    ? `${quoteRange(text, unsupportedClaim, 55)} has no source`
    : refusal
      ? "the model could not answer"
      : "the model had no context";
  const pointer = range ? { text: toRange(range) } : {};
  const createFinding = (
    kind: FindingSubkind<"missing_context">,
    message: string,
    overrides: Partial<Finding> = {},
  ): Finding => ({
    kind: `missing_context.${kind}`,
    basis: "suspected",
    message,
    pointer,
    ...overrides,
  });

  const lost = findLostPassage(context);
  if (lost) {
    const { passage, loss } = lost;
    const message = `A passage that fits the question, ${formatPassageName(passage)}, ${LOSS_MESSAGES[loss].what}, so ${unsupportedClaim ? "the model guessed" : consequence}; ${LOSS_MESSAGES[loss].fix}.`;
    return createFinding(loss, message, { pointer: { ...pointer, needed: { id: passage.id, text: passage.text } } });
  }
  if (isRewriteOffTopic(answer)) {
    const search = `The search was for ${quoteText(answer.query ?? "", 50)}, which has none of the question’s words`;
    return createFinding("rewrite", `${search}, and ${consequence}; check the rewrite, and that a document covers it.`);
  }
  if (sources.length === 0)
    return createFinding("empty", describeEmptyContext(answer, consequence), { basis: "proven" });
  const uncovered = `No chunk answers ${answer.question ? quoteText(answer.question, 60) : "the question"}`;
  if (range) return createFinding(unsupportedClaim ? "guess" : "refusal", `${uncovered}, and ${consequence}; ${FIX}.`);
  const [chunk] = getUsedChunkIndexes(claims);
  if (chunk === undefined) return createFinding("refusal", `${uncovered}, and the reply gives no answer; ${FIX}.`);
  const message = `${uncovered}, and the answer follows ${formatChunkName(answer, chunk)}, which is about something else; ${FIX}.`;
  return createFinding("off_question", message, { pointer: { chunk } });
}

/** Reports an empty retrieval from the trace alone, when the answer is missing or has unchecked claims. */
export const findEmptyRetrieval: DiagnosisRule = (context, earlier) => {
  const { answer, text, sources, isFullyRecorded, uncheckedClaims } = context;
  if (!isFullyRecorded || answer.retrieval !== "recorded" || sources.length > 0 || earlier.length > 0) return [];
  return !text || uncheckedClaims.length > 0 ? [describeMissingContext(context)!] : [];
};

/** Names the step that left the model with no chunks. */
function describeEmptyContext({ chunks, dropped }: Answer, consequence: string): string {
  const losses = new Set<PassageLoss>([
    ...dropped.map(({ droppedBy }) => droppedBy),
    ...chunks.map(() => "cut" as const),
  ]);
  // The last stage that dropped a chunk is the one that emptied the context.
  const loss = (["cut", "grade", "rerank", "retry"] as const).find((step) => losses.has(step));
  if (!loss) return `The search found nothing, so ${consequence}; ${FIX}.`;
  const subject = losses.size > 1 ? "No chunk reached the model: the last one left" : "Every chunk";
  return `${subject} ${LOSS_MESSAGES[loss].what}, so ${consequence}; if one holds the answer, ${LOSS_MESSAGES[loss].fix}, and otherwise add a document that does.`;
}

/** A chunk that the model did not see, and that has more of the question's terms than any that it did. */
function findLostPassage({ answer, indexes }: DiagnosisContext): { passage: Passage; loss: PassageLoss } | null {
  const lost = [
    ...answer.chunks.filter(({ inPrompt }) => inPrompt === false).map((passage) => ({ passage, loss: "cut" as const })),
    ...answer.dropped.map((passage) => ({ passage, loss: passage.droppedBy })),
  ];
  if (lost.length === 0) return null;
  const terms = listQuestionTerms(answer);
  const best = findNearestPassage(
    terms,
    lost.map(({ passage }) => getTermIndex(passage.text)),
  );
  return best && best.coverage >= 0.5 && best.coverage > (findNearestPassage(terms, indexes)?.coverage ?? 0)
    ? lost[best.source]!
    : null;
}
