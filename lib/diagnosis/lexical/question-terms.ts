import type { Answer } from "@/lib/assembly/answer";
import { isTermInAny, getTermIndex } from "@/lib/diagnosis/text/term-index";
import { isNonEnglish } from "@/lib/diagnosis/text/language";
import { isNumericTerm, extractTerms } from "@/lib/diagnosis/text/terms";

/** Stop words of questions, which the passage that answers has no reason to contain. */
const QUESTION_STOP_TERMS = new Set(
  extractTerms(`tell know explain mean meant wonder wondering ask question say said give find help happen happens think hi hello
  thanks thank possible able long kind type example answer reply word words sentence bullet bulleted list english use make take`),
);

function listTopicTerms(text: string): string[] {
  return [...new Set(extractTerms(text))].filter((term) => !QUESTION_STOP_TERMS.has(term) && !isNumericTerm(term));
}

/** Whether a rewrite lost the question: neither the query nor its results have a term of the conversation. */
export function isRewriteOffTopic({ query, question, history, chunks, dropped }: Answer): boolean {
  if (!query || !question) return false;
  const queryTerms = listTopicTerms(query);
  const sharesTerm = (text: string): boolean => listTopicTerms(text).some((term) => queryTerms.includes(term));
  if (queryTerms.length === 0 || sharesTerm(question) || history.some(({ text }) => sharesTerm(text))) return false;
  if (isNonEnglish(question) || isNonEnglish(query)) return false;
  const indexes = [...chunks, ...dropped].map(({ text }) => getTermIndex(text));
  const questionTerms = listTopicTerms(question);
  return questionTerms.length > 0 && !questionTerms.some((term) => isTermInAny(indexes, term));
}

/** What the chunks had to answer. The search query states it better than a follow-up question does. */
export function getEffectiveQuestion(answer: Answer): string {
  return (isRewriteOffTopic(answer) ? null : answer.query) ?? answer.question ?? "";
}

export function listQuestionTerms(answer: Answer): string[] {
  return listTopicTerms(getEffectiveQuestion(answer));
}
