import type { Fix } from "@/lib/diagnosis/lookup";
import { isNonEnglish } from "@/lib/diagnosis/text/language";
import { normalizeToken, WORD } from "@/lib/diagnosis/text/terms";

/** A phrase's score is the sum of its terms' question counts, so one word in two questions is not enough. */
const MIN_PHRASE_SCORE = 3;
/** More than this share of the questions must have the most frequent term of a phrase. */
const MIN_TERM_SHARE = 2 / 3;

/**
 * Returns the phrase of `question` that is most frequent in the distinct questions of `fixes`. Only English
 * questions have one, because the terms of other languages include function words.
 */
export function findSharedPhrase(question: string, fixes: Fix[]): string | undefined {
  const termsByQuestion = new Map(fixes.map(({ subject, terms = [] }) => [subject, terms]));
  const termLists = [...termsByQuestion.values()];
  const words = Array.from(question.matchAll(WORD), ({ 0: word, index }) => ({
    start: index,
    end: index + word.length,
    count: termLists.filter((terms) => terms.includes(normalizeToken(word))).length,
  }));
  const maxCount = Math.max(0, ...words.map(({ count }) => count));
  if (maxCount <= MIN_TERM_SHARE * termLists.length || maxCount < 2) return undefined;

  let best = { start: 0, end: 0, score: 0 };
  let current = best;
  for (const { start, end, count } of words) {
    const score = count > maxCount / 2 ? current.score + count : 0;
    current = { start: current.score > 0 ? current.start : start, end, score };
    if (score > best.score) best = current;
  }
  const questions = [...termsByQuestion.keys()];
  if (best.score < MIN_PHRASE_SCORE || isNonEnglish(questions.join("\n"))) return undefined;
  // The preceding word has no term if it is a function word, but can belong to the phrase, as in "off season".
  const extendedPhrase = question.slice(words.findLast(({ start }) => start < best.start)?.start, best.end);
  const extendedCount = questions.filter((text) => text.toLowerCase().includes(extendedPhrase.toLowerCase())).length;
  return extendedCount > maxCount / 2 ? extendedPhrase : question.slice(best.start, best.end);
}
