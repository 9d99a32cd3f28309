import { stem } from "porter2";
import { COMMON_WORDS, splitIntoWords } from "./language";

const STOP_WORDS = new Set(Object.values(COMMON_WORDS).flatMap((common) => [...common]));

/** Maps customers' wording to the help centre's terms. */
const SYNONYMS: [RegExp, string][] = [
  [/\bmoney back\b/gi, "refund"],
  [/\b(2fa|mfa)\b/gi, "two-factor"],
  [/\breceipts?\b/gi, "invoice"],
  [/\b(prices?|pricing)\b/gi, "cost"],
  [/\byearly\b/gi, "annual"],
  [/\b(recover|undelete)\b/gi, "restore"],
  [/\b(biggest|largest|max)\b/gi, "maximum"],
  [/\b(big|large)\b/gi, "size"],
  [/\b(previous|earlier|old)\b/gi, "older"],
  [/\b(colleagues?|teammates?)\b/gi, "member"],
  [/\b(enable|activate)\b/gi, "turn"],
  [/\b(log ?in)\b/gi, "sign in"],
  [/\bdeclined\b/gi, "failed"],
  [/\bkept\b/gi, "keep"],
];

/** The distinct stems of the words that carry a text's topic. */
export function extractTopicTerms(text: string): string[] {
  const normalizedText = SYNONYMS.reduce(
    (result, [pattern, replacement]) => result.replace(pattern, replacement),
    text,
  );
  const contentWords = splitIntoWords(normalizedText).filter((word) => !STOP_WORDS.has(word));
  return [...new Set(contentWords.map((word) => stem(word)))];
}

const sortLetters = (term: string): string => term.split("").sort().join("");

/**
 * Terms of five or more letters also match if they share a five-letter prefix, or are anagrams with the same first
 * letter.
 */
function areSimilarTerms(a: string, b: string): boolean {
  if (a === b) return true;
  if (a[0] !== b[0] || a.length < 5 || b.length < 5) return false;
  return a.slice(0, 5) === b.slice(0, 5) || (a.length === b.length && sortLetters(a) === sortLetters(b));
}

/** Returns the proportion of `queryTerms` that match one of `documentTerms`. */
export function computeTermCoverage(queryTerms: string[], documentTerms: string[]): number {
  return (
    queryTerms.filter((term) => documentTerms.some((other) => areSimilarTerms(term, other))).length /
    (queryTerms.length || 1)
  );
}

export function splitIntoSentences(text: string): string[] {
  return text.split(/(?<=[.!?])\s+/);
}

/** Whether `question` depends on the previous question. */
export function isFollowUp(question: string): boolean {
  return /^(and|what about|how about|ok|so)\b/i.test(question) || extractTopicTerms(question).length < 2;
}
