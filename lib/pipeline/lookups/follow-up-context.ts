import type { Answer } from "@/lib/assembly/answer";
import type { FollowUpContext } from "@/lib/diagnosis/lookup";
import { extractTerms } from "@/lib/diagnosis/text/terms";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { formatWordKey, listSubjectPhrases } from "./subject-phrases";

const MAX_QUOTE_LENGTH = 80;
const MAX_ANSWER_LENGTH = 400;
/** Chosen with `bench/accuracy/topics.ts`. */
const MIN_SUBJECT_SIMILARITY = 0.45;
const FREQUENCY_EXPONENT = 0.4;
/** The answer continues the previous question if it has at least this share of the terms that only that one has. */
const MIN_CONTINUED_SHARE = 1 / 3;

/** Returns the similarity of each of `texts` to the conversation, which `answerText` continues. */
export type MeasureSimilarities = (texts: string[], answerText: string) => Promise<number[]>;

const listUserQuestions = ({ history }: Answer): string[] =>
  history.flatMap(({ role, text }) => (role === "user" ? truncateLine(text, MAX_QUOTE_LENGTH) : []));

/** The context of a follow-up if no phrase names its subject: the user's first question and the previous one. */
export function quoteEarlierQuestions(answer: Answer): FollowUpContext {
  const questions = listUserQuestions(answer);
  return { questions: [...new Set([questions[0]!, questions.at(-1)!])] };
}

function isPreviousQuestionContinued(answer: Answer, previousQuestion: string, phrase: string): boolean {
  const getTerms = (text: string | null): Set<string> => new Set(extractTerms(text ?? ""));
  const otherTerms = getTerms(previousQuestion).difference(getTerms(answer.question)).difference(getTerms(phrase));
  return otherTerms.intersection(getTerms(answer.answer)).size >= Math.max(1, MIN_CONTINUED_SHARE * otherTerms.size);
}

/**
 * Finds the phrase that names the subject of a follow-up question. The application's model has resolved the question's
 * references, so its answer shows which earlier words they refer to. The result is undefined if the question itself has
 * the phrase.
 */
export async function findFollowUpContext(
  answer: Answer,
  measureSimilarities: MeasureSimilarities,
): Promise<FollowUpContext | undefined> {
  const candidates = listSubjectPhrases(answer);
  const similarities = await measureSimilarities(
    candidates.map(({ text }) => text),
    answer.answer?.slice(0, MAX_ANSWER_LENGTH) ?? "",
  );
  const [best] = candidates
    .map(({ text, count }, index) => ({ text, count, similarity: similarities[index]! }))
    .filter(({ similarity }) => similarity >= MIN_SUBJECT_SIMILARITY)
    .map(({ text, count, similarity }) => ({ text, score: similarity * count ** FREQUENCY_EXPONENT }))
    .sort((a, b) => b.score - a.score);
  if (!best) return quoteEarlierQuestions(answer);
  if (formatWordKey(answer.question ?? "").includes(formatWordKey(best.text))) return undefined;
  const previousQuestion = listUserQuestions(answer).at(-1)!;
  const isContinued = isPreviousQuestionContinued(answer, previousQuestion, best.text);
  return { phrase: best.text, questions: isContinued ? [previousQuestion] : [] };
}
