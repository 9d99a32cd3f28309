import type { Passage } from "@/lib/assembly/answer";
import { hasExplicitId } from "@/lib/assembly/conventions/passages";
import type { ImportRow } from "@/lib/ingest/files/row";

/** A shorter text can match by chance, so it must equal the whole chunk. */
const MIN_EXCERPT_LENGTH = 20;

/** Lowercases `text`, removes punctuation, and puts one space between words and at each end. */
export function normalizeWords(text: string): string {
  return ` ${text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim()} `;
}

function matchesGoldText(chunk: string, gold: string): boolean {
  if (gold.length <= 2) return false;
  if (Math.min(gold.length, chunk.length) < MIN_EXCERPT_LENGTH) return chunk === gold;
  return chunk.includes(gold) || (chunk.length * 2 > gold.length && gold.includes(chunk));
}

/** Returns the number of gold passages of a row and, for each of its chunks, the indexes of those that it matches. */
export function matchGoldChunks({ chunks, goldChunks, goldChunkIds }: ImportRow): {
  count: number;
  ranking: number[][];
} {
  const passages = [...new Map(goldChunks?.map((gold) => [`${gold.id} ${gold.text}`, gold])).values()];
  const ranked = chunks ?? [];
  const hasTexts = passages.some(({ text }) => text);
  const listedIds = goldChunkIds ?? [];

  if (!hasTexts || (listedIds.length > 0 && ranked.some(hasExplicitId))) {
    const ids = [...new Set([...listedIds, ...passages.filter(hasExplicitId).map(({ id }) => id)])];
    // A list of bare ids arrives as a list of texts.
    const getChunkId = (chunk: Passage): string => (hasExplicitId(chunk) ? chunk.id : chunk.text.trim());
    return {
      count: ids.length,
      ranking: ranked.map((chunk) => [ids.indexOf(getChunkId(chunk))].filter((index) => index >= 0)),
    };
  }

  // Re-indexing changes ids, so texts are compared too.
  const golds = passages.map(({ id, text }) => ({ id, words: normalizeWords(text) }));
  const ranking = ranked.map((chunk) => {
    const words = normalizeWords(chunk.text);
    const textMatches = golds.flatMap((gold, index) => (matchesGoldText(words, gold.words) ? [index] : []));
    const idMatchIndex = golds.findIndex(({ id }) => id === chunk.id);
    return textMatches.length || idMatchIndex < 0 ? textMatches : [idMatchIndex];
  });
  return { count: Math.max(golds.length, new Set(listedIds).size), ranking };
}
