import { getTermIndex } from "@/lib/diagnosis/text/term-index";
import { extractTerms } from "@/lib/diagnosis/text/terms";
import type { DiagnosisContext, DiagnosisRule } from "../diagnosis-context";
import { formatChunkName, quoteRange, toRange } from "../wording";

/** The correct chunk was in the prompt, but the answer follows another chunk and disagrees with the reference. */
export const findWrongChunk: DiagnosisRule = (context) => {
  const { answer, text, claims, refusal, expectation } = context;
  if (expectation.agrees !== false || refusal) return [];
  const correctIndexes = answer.expected.chunks.length > 0 ? expectation.goldSeen : findChunksWithReference(context);
  const supportedClaims = claims.filter(({ verdict, evidence }) => verdict === "supported" && evidence);
  const [goldIndex] = correctIndexes;
  const [claim] = supportedClaims;
  if (
    goldIndex === undefined ||
    !claim ||
    supportedClaims.some(({ evidence }) => correctIndexes.includes(evidence!.chunk))
  )
    return [];
  const { chunk } = claim.evidence!;
  const goldChunk = answer.chunks[goldIndex]!;
  return [
    {
      kind: "mismatch.wrong_chunk",
      basis: "proven",
      message: `${quoteRange(text, claim, 55)} comes from ${formatChunkName(answer, chunk)} and differs from the reference, which is in chunk ${goldIndex + 1}; correct the wrong chunk or rank it lower.`,
      pointer: { text: toRange(claim), chunk, needed: { id: goldChunk.id, text: goldChunk.text } },
    },
  ];
};

/**
 * The fallback for a case with no gold chunks: the chunks that contain every reference term that is not in the
 * question.
 */
function findChunksWithReference({ answer, sources, indexes }: DiagnosisContext): number[] {
  const questionTerms = getTermIndex(answer.question ?? "").positions;
  const referenceTerms = extractTerms(answer.expected.reference ?? "").filter((term) => !questionTerms.has(term));
  return sources.flatMap(({ chunk }, i) =>
    chunk !== null && referenceTerms.every((term) => indexes[i]!.positions.has(term)) ? chunk : [],
  );
}
