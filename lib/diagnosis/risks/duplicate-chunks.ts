import type { TermIndex } from "@/lib/diagnosis/text/term-index";
import { isNumericTerm } from "@/lib/diagnosis/text/terms";
import type { DiagnosisRule } from "../diagnosis-context";
import { haveDifferentFacets } from "../compare-chunks";
import { formatChunkName } from "../wording";

const MAX_CHUNKS = 100;

export const findDuplicateChunks: DiagnosisRule = ({ answer, sources, indexes }) => {
  const pairs: [first: number, copy: number][] = [];
  for (let i = 1; i < Math.min(sources.length, MAX_CHUNKS); i++) {
    const duplicateIndex = sources[i]!.chunk;
    const originalIndex =
      sources[indexes.findIndex((other, j) => j < i && areNearDuplicates(indexes[i]!, other))]?.chunk ?? null;
    if (
      duplicateIndex !== null &&
      originalIndex !== null &&
      !haveDifferentFacets(answer.chunks[originalIndex]!, answer.chunks[duplicateIndex]!)
    )
      pairs.push([originalIndex, duplicateIndex]);
  }
  if (!pairs[0]) return [];
  const [originalIndex, duplicateIndex] = pairs[0];
  const more = pairs.length > 1 ? ` (one of ${pairs.length} duplicates)` : "";
  return [
    {
      kind: "duplicate_chunks",
      basis:
        sources.filter(({ text }) => text === answer.chunks[duplicateIndex]!.text).length > 1 ? "proven" : "suspected",
      message: `Chunk ${duplicateIndex + 1} duplicates ${formatChunkName(answer, originalIndex)}${more} and wastes context; remove duplicates from the index or from the results.`,
      pointer: { chunk: duplicateIndex },
    },
  ];
};

/** Whether two texts share about 95% of their terms. A different number indicates another edition, not a duplicate. */
function areNearDuplicates({ positions: a }: TermIndex, { positions: b }: TermIndex): boolean {
  let allowedMisses = Math.max(a.size, b.size) / 20 - Math.abs(a.size - b.size);
  if (a.size < 4 || allowedMisses < 0) return false;
  const [smaller, larger] = a.size < b.size ? [a, b] : [b, a];
  for (const term of smaller.keys())
    if (!larger.has(term) && (isNumericTerm(term) || --allowedMisses < 0)) return false;
  return true;
}
