import type { Token } from "./tokenizer";

export const MAX_MATCH_LENGTH = 3;

function listWords(tokens: Token[]): string[] {
  const words: string[] = [];
  for (const token of tokens) if (token.isWordStart) words.push(token.word);
  return words;
}

/** Returns every sequence of up to `MAX_MATCH_LENGTH` words in `texts`. */
export function collectNgrams(texts: Token[][]): Set<string> {
  const ngrams = new Set<string>();
  for (const words of texts.map(listWords)) {
    for (let start = 0; start < words.length; start++) {
      let ngram = "";
      for (let index = start; index < Math.min(words.length, start + MAX_MATCH_LENGTH); index++) {
        ngrams.add((ngram += ` ${words[index]}`));
      }
    }
  }
  return ngrams;
}

/** For each token, the length in words of the longest sequence around it that is in `ngrams`. */
export function measureMatches(tokens: Token[], ngrams: Set<string>): number[] {
  const words = listWords(tokens);
  const lengths = words.map(() => 0);
  for (let start = 0; start < words.length; start++) {
    let [ngram, end] = ["", start];
    while (end < Math.min(words.length, start + MAX_MATCH_LENGTH) && ngrams.has((ngram += ` ${words[end]}`))) end++;
    for (let index = start; index < end; index++) lengths[index] = Math.max(lengths[index]!, end - start);
  }
  let wordIndex = -1;
  return tokens.map(({ word, isWordStart }) => {
    if (isWordStart) wordIndex++;
    return word ? (lengths[wordIndex] ?? 0) : 0;
  });
}
