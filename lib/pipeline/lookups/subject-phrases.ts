import type { Answer } from "@/lib/assembly/answer";
import { extractTerms, normalizeToken, splitWords, WORD } from "@/lib/diagnosis/text/terms";

const MAX_TEXT_LENGTH = 1500;
const MAX_PHRASE_WORDS = 5;
const MAX_CANDIDATES = 6;
/** Phrases are counted in the answer, and in this many of the latest messages and of the first chunks. */
const SAMPLE_SIZE = { messages: 20, chunks: 3 };
/** Two texts are not enough, because a reply often repeats a part of its question. */
const MIN_TEXT_COUNT = 3;
/** A phrase is replaced by a longer one, such as a full name, that is in at least this share of its texts. */
const MIN_LONGER_SHARE = 0.75;

export interface SubjectPhrase {
  text: string;
  /** The number of sampled texts that contain it. */
  count: number;
}

/** Formats `text` so that a substring test matches whole words, in any case. */
export const formatWordKey = (text: string): string => ` ${splitWords(text.toLowerCase()).join(" ")} `;

/** Lists the word sequences of `text` that have no punctuation, end with a term, and start with a term or a name. */
function listPhrases(text: string): string[] {
  const words = Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    word,
    start: index,
    end: index + word.length,
  }));
  const getSeparator = (index: number): string => text.slice(words[index - 1]?.end, words[index]!.start);
  const phrases: string[] = [];
  for (const [first, { word: firstWord, start }] of words.entries()) {
    const isName = /^\p{Lu}./u.test(firstWord) && /^[ ,"“]+$/.test(getSeparator(first));
    if (!isName && !normalizeToken(firstWord)) continue;
    for (const [offset, { word, end }] of words.slice(first, first + MAX_PHRASE_WORDS).entries()) {
      if (offset > 0 && !/^[ '’-]?$/.test(getSeparator(first + offset))) break;
      if (normalizeToken(word)) phrases.push(text.slice(start, end));
    }
  }
  return phrases;
}

/** Lists the most frequent phrases of a conversation whose terms are mostly from the user's earlier questions. */
export function listSubjectPhrases({ answer, history, chunks }: Answer): SubjectPhrase[] {
  const readText = ({ text }: { text: string }): string => text.slice(0, MAX_TEXT_LENGTH);
  const turns = history.filter(({ role }) => role === "user" || role === "assistant").slice(-SAMPLE_SIZE.messages);
  const askedTerms = new Set(turns.flatMap((turn) => (turn.role === "user" ? extractTerms(readText(turn)) : [])));
  // Newest first, so that a phrase has the answer's capitalization.
  const messages = [{ text: answer ?? "" }, ...turns.toReversed()].map(readText);
  const sampleKeys = [...messages, ...chunks.slice(0, SAMPLE_SIZE.chunks).map(readText)].map(formatWordKey);
  // The subject is still the current one only if the answer or the two messages before the question name it.
  const phrases = messages.slice(0, 3).flatMap(listPhrases);
  const candidates = [...Map.groupBy(phrases, formatWordKey)].flatMap(([key, [text = ""]]) => {
    const terms = extractTerms(text);
    if (terms.filter((term) => askedTerms.has(term)).length <= terms.length / 2) return [];
    const count = sampleKeys.filter((sampleKey) => sampleKey.includes(key)).length;
    return count < MIN_TEXT_COUNT ? [] : { key, text, count, score: count * terms.length };
  });
  const isPartOfLongerPhrase = ({ key, count }: (typeof candidates)[number]): boolean =>
    candidates.some((other) => other.key !== key && other.key.includes(key) && other.count >= MIN_LONGER_SHARE * count);
  return candidates
    .sort((a, b) => b.score - a.score)
    .values()
    .filter((candidate) => !isPartOfLongerPhrase(candidate))
    .take(MAX_CANDIDATES)
    .toArray();
}
