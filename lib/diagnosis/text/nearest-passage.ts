import type { Range } from "@/lib/shared/text/range";
import type { TermIndex } from "./term-index";
import { isNumericTerm } from "./terms";

export interface NearestPassage extends Range {
  source: number;
  /** The fraction of the terms' total weight that the passage contains, from 0 to 1. */
  coverage: number;
}

const MAX_SENTENCE_COUNT = 3;

/** Long words are rarer, so length approximates inverse document frequency without a corpus. */
export function getTermWeight(term: string): number {
  return isNumericTerm(term) ? 6 : Math.min(term.length, 8);
}

/** The run of up to three sentences with the greatest weight of `terms`. Null if no source contains any of them. */
export function findNearestPassage(terms: string[], sources: TermIndex[]): NearestPassage | null {
  const uniqueTerms = [...new Set(terms)];
  let best = { source: -1, first: 0, last: 0, weight: 0 };
  sources.forEach((index, source) => {
    const matchingTerms = uniqueTerms.filter((term) => index.positions.has(term));
    if (matchingTerms.length === 0 || sumTermWeights(matchingTerms) < best.weight) return;
    const run = findBestSentenceRun(matchingTerms, index);
    const isShorter = run.last - run.first < best.last - best.first;
    if (run.weight > best.weight || (run.weight === best.weight && isShorter)) best = { source, ...run };
  });
  const sentences = sources[best.source]?.sentences;
  if (!sentences) return null;
  const { source, first, last, weight } = best;
  return {
    source,
    start: sentences[first]!.start,
    end: sentences[last]!.end,
    coverage: weight / sumTermWeights(uniqueTerms),
  };
}

function sumTermWeights(terms: string[]): number {
  return terms.reduce((total, term) => total + getTermWeight(term), 0);
}

/** Of the runs with the greatest weight, the shortest. */
function findBestSentenceRun(terms: string[], index: TermIndex): { first: number; last: number; weight: number } {
  const sentenceCount = index.sentences.length;
  // Cell `extra * sentenceCount + first` is the run of `extra + 1` sentences that starts at `first`.
  const weights = Array<number>(sentenceCount * MAX_SENTENCE_COUNT).fill(0);
  for (const term of terms) {
    const weight = getTermWeight(term);
    let previous = -1;
    for (let termIndex = index.positions.get(term)!; termIndex >= 0; termIndex = index.next[termIndex]!) {
      const sentence = index.sentenceIndexes[termIndex]!;
      for (let extra = 0; extra < MAX_SENTENCE_COUNT; extra++) {
        for (let first = Math.max(previous + 1, sentence - extra); first <= sentence; first++) {
          weights[extra * sentenceCount + first]! += weight;
        }
      }
      previous = sentence;
    }
  }
  let best = { first: 0, last: 0, weight: 0, length: 0 };
  weights.forEach((weight, cell) => {
    if (weight < best.weight) return;
    const first = cell % sentenceCount;
    const last = Math.min(sentenceCount - 1, first + Math.floor(cell / sentenceCount));
    const length = index.sentences[last]!.end - index.sentences[first]!.start;
    if (weight > best.weight || length < best.length) best = { first, last, weight, length };
  });
  return best;
}
