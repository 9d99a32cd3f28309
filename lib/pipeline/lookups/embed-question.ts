import type { Answer } from "@/lib/assembly/answer";
import { getEffectiveQuestion } from "@/lib/diagnosis/lexical/question-terms";
import { addVectors, type Embedding, quantizeEmbedding, toUnitVector } from "@/lib/shared/stats/embedding";

export type EmbedTexts = (texts: string[]) => Promise<Embedding[]>;

const MAX_CONTEXT_TURNS = 2;
const MAX_TURN_LENGTH = 1000;

/**
 * Returns the question, and then the user's previous turns, newest first. A query that the pipeline has rewritten
 * replaces them all.
 */
export function listQuestionTurns(answer: Answer): [question: string, ...context: string[]] {
  const question = getEffectiveQuestion(answer);
  const turns = question === answer.question ? answer.history.filter(({ role }) => role === "user") : [];
  const context = turns.slice(-MAX_CONTEXT_TURNS).map(({ text }) => text.slice(0, MAX_TURN_LENGTH));
  return [question.slice(0, MAX_TURN_LENGTH), ...context.reverse()];
}

/**
 * The embedding by which passages are searched. A follow-up is the sum of its embeddings with and without its context,
 * because that may be on another topic.
 */
export async function embedQuestion(answer: Answer, embedTexts: EmbedTexts): Promise<Embedding> {
  const turns = listQuestionTurns(answer);
  const embeddings = await embedTexts([...new Set([turns.join("\n"), turns[0]])]);
  return quantizeEmbedding(embeddings.map(toUnitVector).reduce((a, b) => addVectors(a, b)));
}
