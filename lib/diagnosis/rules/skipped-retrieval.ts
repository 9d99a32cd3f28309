import type { CandidateFinding, DiagnosisRule } from "../diagnosis-context";
import { quoteRange, toRange } from "../wording";

const FIX = "send questions like this one to retrieval";

export const findSkippedRetrieval: DiagnosisRule = ({
  answer,
  text,
  sources,
  refusal,
  uncheckedClaims,
  expectation,
}) => {
  if (
    answer.retrieval !== "skipped" ||
    sources.length > 0 ||
    answer.gaps.length > 0 ||
    expectation.expectsRefusal ||
    answer.error?.blocked
  )
    return [];
  const router = answer.stages.find(({ kind }) => kind === "route");
  const spanPointer = router ? { spanId: router.spanId } : {};
  const createFindings = (consequence: string, overrides: Partial<CandidateFinding>): CandidateFinding[] => [
    {
      kind: "route.skipped_retrieval",
      basis: "suspected",
      message: `Retrieval was skipped, ${consequence}; ${FIX}.`,
      pointer: spanPointer,
      ...overrides,
    },
  ];

  const goldChunk = answer.expected.chunks[0];
  if (goldChunk) {
    const needed = { id: goldChunk.id, text: goldChunk.text };
    return createFindings("though the documents hold the answer", {
      basis: "proven",
      pointer: { ...spanPointer, needed },
    });
  }
  if (refusal) {
    const pointer = { ...spanPointer, text: toRange(refusal) };
    return createFindings(`and the model replied ${quoteRange(text, refusal)}`, {
      pointer,
      isWeak: refusal.isDeclined,
    });
  }
  // General knowledge needs no documents. Facts about the user's own affairs, or about the product, do.
  const isPersonalQuestion = /\b(?:i|my|we|our|your)\b/i.test(answer.question ?? "");
  const claim = uncheckedClaims.find(({ start, end }) => /\d/.test(text.slice(start, end))) ?? uncheckedClaims[0];
  if (!claim) return [];
  const pointer = { ...spanPointer, text: toRange(claim) };
  // An agent often skips retrieval correctly, so with no router the claim must also contain a number.
  const claimText = text.slice(claim.start, claim.end);
  const needsDocuments = router
    ? isPersonalQuestion
    : /\d/.test(claimText) && (isPersonalQuestion || /\b(?:we|our)\b/i.test(claimText));
  const isWeak = !needsDocuments || answer.expected.route !== null || expectation.agrees === true;
  return createFindings(`so ${quoteRange(text, claim)} rests on no document`, { pointer, isWeak });
};
