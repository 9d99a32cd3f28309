import { LRUCache } from "lru-cache";
import type { Range } from "@/lib/shared/text/range";
import { splitSentences } from "./sentences";
import { normalizeToken, splitWords } from "./terms";

/** The results of `memoizeByChunk` for a chunk with the JSON `metadata`. */
export interface ChunkCacheEntry {
  metadata: string;
  values: unknown[];
}

/** A text, indexed by term. */
export interface TermIndex {
  text: string;
  sentences: Range[];
  terms: string[];
  /** For each of `terms`, the index of its sentence. */
  sentenceIndexes: number[];
  /** The index in `terms` of each term's first occurrence. */
  positions: Map<string, number>;
  /**
   * For each of `terms`, the index of its next occurrence, or -1. An array for each term would take three times the
   * memory.
   */
  next: number[];
  /** Whether the text is not English. Computed lazily. */
  isForeign: boolean | undefined;
  chunkCache: ChunkCacheEntry | undefined;
}

const MAX_SENTENCE_LENGTH = 500;

// The same chunks occur in many answers. The size is in characters; an index takes about 8 bytes per character.
const cache = new LRUCache<string, TermIndex>({ maxSize: 3_000_000, sizeCalculation: ({ text }) => text.length + 100 });

export function getTermIndex(text: string): TermIndex {
  let index = cache.get(text);
  if (!index) cache.set(text, (index = buildTermIndex(text)));
  return index;
}

/** Builds the index without caching it, for a text that will not recur, such as a question. */
export function buildTermIndex(text: string): TermIndex {
  const sentences: Range[] = [];
  for (const sentence of splitSentences(text)) splitLongSentence(text, sentence, sentences);
  const terms: string[] = [];
  const sentenceIndexes: number[] = [];
  sentences.forEach(({ start, end }, sentence) => {
    for (const word of splitWords(text.slice(start, end))) {
      const term = normalizeToken(word);
      if (term) sentenceIndexes[terms.push(term) - 1] = sentence;
    }
  });
  const positions = new Map<string, number>();
  const next = sentenceIndexes.slice();
  for (let termIndex = terms.length - 1; termIndex >= 0; termIndex--) {
    next[termIndex] = positions.get(terms[termIndex]!) ?? -1;
    positions.set(terms[termIndex]!, termIndex);
  }
  // `slice` drops the unused capacity of the arrays.
  return {
    text,
    sentences: sentences.slice(),
    terms: terms.slice(),
    sentenceIndexes: sentenceIndexes.slice(),
    positions,
    next,
    isForeign: undefined,
    chunkCache: undefined,
  };
}

/**
 * Splits a range longer than `MAX_SENTENCE_LENGTH`, such as JSON or a scraped table, at spaces, so that evidence stays
 * short.
 */
function splitLongSentence(text: string, { start, end }: Range, output: Range[]): void {
  while (end - start > MAX_SENTENCE_LENGTH) {
    const spaceOffset = text.slice(start, start + MAX_SENTENCE_LENGTH).lastIndexOf(" ");
    const splitOffset = start + (spaceOffset > 0 ? spaceOffset : MAX_SENTENCE_LENGTH);
    output.push({ start, end: splitOffset });
    start = spaceOffset > 0 ? splitOffset + 1 : splitOffset;
  }
  output.push({ start, end });
}

export function isTermInAny(texts: TermIndex[], term: string): boolean {
  return texts.some(({ positions }) => positions.has(term));
}
