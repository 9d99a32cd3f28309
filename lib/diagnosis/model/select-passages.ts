import { splitSentences } from "@/lib/diagnosis/text/sentences";
import type { TokenWindow } from "./encode-window";
import type { Token } from "./tokenizer";

/** Consecutive sentences of one text, which a window holds whole or not at all. */
export interface TokenPassage {
  /** The index in `ModelInput.sources`, or -1 for the prompt. */
  source: number;
  tokens: Token[];
}

/** Ranking compares every pair, so only this many passages are ranked. The others follow in their own order. */
const MAX_RANKED_COUNT = 60;

/** Splits at the last sentence boundary within each `maxLength` tokens, or else at that length. */
export function splitTokens(text: string, tokens: Token[], maxLength: number): Token[][] {
  if (tokens.length <= maxLength) return tokens.length > 0 ? [tokens] : [];
  const sentenceEnds = new Set(splitSentences(text).map(({ end }) => end));
  const parts: Token[][] = [];
  for (let start = 0; start < tokens.length; start += parts.at(-1)!.length) {
    const part = tokens.slice(start, start + maxLength);
    const isLast = start + maxLength >= tokens.length;
    parts.push(isLast ? part : part.slice(0, part.findLastIndex(({ end }) => sentenceEnds.has(end)) + 1 || undefined));
  }
  return parts;
}

/** Orders passages so that each adds the most words of `query` that are rare and not yet covered. */
export function rankPassages(passages: TokenPassage[], query: Token[]): TokenPassage[] {
  const queryWords = new Set(query.map(({ word }) => word).filter(Boolean));
  const candidates = passages.map((passage) => ({
    passage,
    words: [...new Set(passage.tokens.map(({ word }) => word).filter((word) => queryWords.has(word)))],
  }));
  const occurrences = Map.groupBy(
    candidates.flatMap(({ words }) => words),
    (word) => word,
  );
  const weights = new Map(
    Array.from(occurrences, ([word, { length }]) => [word, Math.log((passages.length + 1) / length) ** 2]),
  );
  const ranked: TokenPassage[] = [];
  while (candidates.length > 0 && ranked.length < MAX_RANKED_COUNT) {
    const scores = candidates.map(({ words }) => words.reduce((sum, word) => sum + weights.get(word)!, 0));
    const [best] = candidates.splice(scores.indexOf(scores.reduce((a, b) => Math.max(a, b))), 1);
    for (const word of best!.words) weights.set(word, weights.get(word)! / 2);
    ranked.push(best!.passage);
  }
  return [...ranked, ...candidates.map(({ passage }) => passage)];
}

/** Takes passages in order while they fit in `budget` tokens. A source costs its header and a separator once. */
export function takePassages(
  passages: TokenPassage[],
  budget: number,
  sources: TokenWindow["sources"] = [],
): TokenPassage[] {
  const headerCosts = new Map(sources.map(({ index, header }) => [index, header.length + 1]));
  return passages.filter(({ source, tokens }) => {
    const cost = tokens.length + (headerCosts.get(source) ?? 0);
    if (cost > budget) return false;
    budget -= cost;
    headerCosts.delete(source);
    return true;
  });
}

/** The tokens of those `passages` that belong to `source`, in the order of its text. */
export function joinPassages(passages: TokenPassage[], source: number): Token[] {
  return passages
    .filter((passage) => passage.source === source)
    .sort((a, b) => a.tokens[0]!.start - b.tokens[0]!.start)
    .flatMap(({ tokens }) => tokens);
}
