import type { Chunk, Passage } from "@/lib/assembly/answer";
import type { AttributeValue } from "@/lib/ingest/otlp/span";
import { getTermIndex } from "./text/term-index";
import { isNumericTerm, extractTerms } from "./text/terms";
import type { Claim } from "./diagnosis";
import type { DiagnosisContext } from "./diagnosis-context";
import { listGroundedClaims } from "./used-chunks";

/** Two chunks that differ. `claim` is supported by `used` and not by `other`. */
export interface ChunkConflict {
  /** The index of `used` in `answer.chunks`. */
  chunk: number;
  used: Chunk;
  other: Chunk;
  claim: Claim;
  /** The claim has a number of `used` that `other` lacks. */
  hasNumber: boolean;
}

const FACET_KEY =
  /^(?:plan|tier|product|model|country|region|market|state|locale|audience|platform|program(?:me)?|brand|fare|package|cover|(?:edition|order|account|customer|user|employee|member).?type|property|device|os|site|campus|location|segment|sdk|range|mode|applies.?to)$/i;
const MAX_COMPARED_CLAIMS = 20;

/** Whether the metadata assigns two chunks to different plans, products, countries or the like. */
export function haveDifferentFacets(a: Passage, b: Passage): boolean {
  const listValues = (value: AttributeValue | undefined): string[] =>
    [value].flat().filter((item) => typeof item === "string");
  return Object.keys(a.metadata).some((key) => {
    if (!FACET_KEY.test(key)) return false;
    const [first, second] = [listValues(a.metadata[key]), listValues(b.metadata[key])];
    return first.length > 0 && second.length > 0 && !first.some((value) => second.includes(value));
  });
}

/** Whether two chunks share at least the fraction `minOverlap` of the smaller one's terms. */
export function areSimilar(a: Passage, b: Passage, minOverlap: number): boolean {
  const [first, second] = [getTermIndex(a.text).positions, getTermIndex(b.text).positions];
  const [smaller, larger] = first.size < second.size ? [first, second] : [second, first];
  let allowedMisses = smaller.size * (1 - minOverlap);
  for (const term of smaller.keys()) if (!larger.has(term) && --allowedMisses < 0) return false;
  return true;
}

/**
 * Finds a claim with terms that only its supporting chunk has, while the answer uses almost no term exclusive to a
 * related chunk.
 */
export function findConflict(
  { answer, claims, text }: DiagnosisContext,
  areRelated: (used: Chunk, other: Chunk) => boolean,
): ChunkConflict | null {
  const chunks = [...answer.chunks, ...answer.dropped];
  if (chunks.length < 2) return null;
  const listExclusiveTerms = (source: string, ownChunk: Chunk, other: Chunk): string[] => {
    const [ownTerms, otherTerms, questionTerms] = [
      getTermIndex(ownChunk.text).positions,
      getTermIndex(other.text).positions,
      extractTerms(answer.question ?? ""),
    ];
    return [...new Set(extractTerms(source))].filter(
      (term) => ownTerms.has(term) && !otherTerms.has(term) && !questionTerms.includes(term),
    );
  };
  const groundedClaims = listGroundedClaims(claims).slice(0, MAX_COMPARED_CLAIMS);
  for (const [chunkIndex, group] of Map.groupBy(groundedClaims, ({ evidence }) => evidence.chunk)) {
    const used = answer.chunks[chunkIndex]!;
    for (const other of chunks.filter((candidate) => candidate.text !== used.text && areRelated(used, candidate))) {
      const otherTerms = listExclusiveTerms(text, other, used);
      // An answer with a number from each is comparing them.
      if (otherTerms.some(isNumericTerm)) continue;
      for (const claim of group) {
        const ownTerms = listExclusiveTerms(text.slice(claim.start, claim.end), used, other);
        const hasNumber =
          ownTerms.some(isNumericTerm) && listExclusiveTerms(other.text, other, used).some(isNumericTerm);
        if (ownTerms.length >= (hasNumber ? otherTerms.length : 2 + 2 * otherTerms.length))
          return { chunk: chunkIndex, used, other, claim, hasNumber };
      }
    }
  }
  return null;
}
