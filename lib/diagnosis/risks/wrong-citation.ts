import { getTermIndex } from "@/lib/diagnosis/text/term-index";
import { findNearestPassage } from "@/lib/diagnosis/text/nearest-passage";
import { extractTerms } from "@/lib/diagnosis/text/terms";
import { NUMBERED_CITATION, findNumberedCitations, inferChunkNumbering } from "../citations";
import type { DiagnosisRule } from "../diagnosis-context";
import { formatChunkName, quoteRange, toRange } from "../wording";

/** A claim is supported by one chunk but cites another that has no similar passage. */
export const findWrongCitation: DiagnosisRule = ({ answer, text, claims, isFullyRecorded }) => {
  if (!isFullyRecorded || answer.chunks.length < 2 || !/[[【]|##|\((?:see|source|doc|pass|chunk|id)/i.test(text))
    return [];
  const markers = findNumberedCitations(text);
  const numbering = markers.length > 0 && inferChunkNumbering(answer);
  if (!numbering || markers.some(({ numbers }) => numbers.some((number) => !numbering.has(number)))) return [];
  const supportedClaims = claims.filter(({ verdict, evidence }) => verdict === "supported" && evidence);

  const isAdjacent = (scopeStart: number, to: number): boolean =>
    markers.some(({ start }) => start >= scopeStart && start <= scopeStart + 1) &&
    !text.slice(scopeStart, to).replace(NUMBERED_CITATION, "").trim();

  for (const claim of supportedClaims) {
    const claimMarkers = markers.filter(
      ({ start }) => start >= claim.start && (start <= claim.end + 1 || isAdjacent(claim.end, start)),
    );
    // A range such as [1-3] cites more than it names.
    if (claimMarkers.length === 0 || claimMarkers.some(({ start, end }) => /\d[-–]\d/.test(text.slice(start, end))))
      continue;
    const citedIndexes = claimMarkers.flatMap(({ numbers }) => numbers.flatMap((number) => numbering.get(number)!));
    const supportingIndex = claim.evidence!.chunk;
    // A citation at the end of a paragraph also covers the preceding sentences.
    const scopeStart = Math.max(
      text.lastIndexOf("\n\n", claim.start),
      markers.findLast(({ end }) => end <= claim.start)?.end ?? 0,
    );
    const coveredClaims = supportedClaims.filter(({ start, end }) => start >= scopeStart && end <= claim.end);
    if (coveredClaims.some(({ evidence }) => citedIndexes.includes(evidence!.chunk))) continue;
    const terms = extractTerms(text.slice(claim.start, claim.end).replace(/\[[^\]]{0,20}\]/g, ""));
    const computeCoverage = (chunks: number[]): number =>
      findNearestPassage(
        terms,
        chunks.map((chunk) => getTermIndex(answer.chunks[chunk]!.text)),
      )?.coverage ?? 0;
    if (terms.length < 3 || computeCoverage([supportingIndex]) - computeCoverage(citedIndexes) < 0.5) continue;
    return [
      {
        kind: "wrong_citation",
        basis: "suspected",
        message: `${quoteRange(text, claim, 50)} cites ${text.slice(claimMarkers[0]!.start, claimMarkers[0]!.end)}, but comes from ${formatChunkName(answer, supportingIndex)}; number the chunks clearly in the prompt, and check citations before showing them.`,
        pointer: { text: toRange(claim), chunk: supportingIndex },
      },
    ];
  }
  return [];
};
