import type { Answer, Passage } from "@/lib/assembly/answer";
import type { Diagnoser } from "@/lib/diagnosis/diagnoser";
import { type Candidate, SIMILARITY_RANGE } from "./find-candidates";

/**
 * The `relevanceProbability` from which a passage answers a question. It falls from `max` to `min` as the passage's
 * similarity rises through `SIMILARITY_RANGE`. An LLM gives 0 or 1, so it alone decides. After a change to the local
 * model's adapter, choose the values again with `bench/accuracy/needed.ts`.
 */
export const RELEVANCE_THRESHOLD = { min: 0.2, max: 0.5 };

/** A diagnoser needs an answer. The real one would favour the passages that agree with it. */
const PLACEHOLDER_ANSWER = "I don't have that information.";

export type RelevanceModel = Pick<Diagnoser, "predict">;

/** Returns the probability that each of `passages` answers the question of `answer`. It is 0 for a blank one. */
export async function predictRelevance(answer: Answer, passages: Passage[], model: RelevanceModel): Promise<number[]> {
  const readable = passages.filter(({ text }) => text.trim());
  if (readable.length === 0) return passages.map(() => 0);
  const path = { retrieved: null, reranked: null, grade: null, inPrompt: null };
  const { sources } = await model.predict({
    ...answer,
    answer: PLACEHOLDER_ANSWER,
    chunks: readable.map(({ id, text, metadata }) => ({ id, text, metadata, score: null, ...path })),
    dropped: [],
    toolResults: [],
    prompt: [],
    instructions: null,
    teamRules: [],
  });
  return passages.map((passage) => sources[readable.indexOf(passage)]?.relevanceProbability ?? 0);
}

/** Returns the first of `candidates` that answers the question. `probabilities` is from `predictRelevance`. */
export function selectConfirmed(
  candidates: Candidate[],
  probabilities: number[],
  { min, max } = RELEVANCE_THRESHOLD,
): Candidate | undefined {
  const { low, high } = SIMILARITY_RANGE;
  return candidates.find(
    ({ similarity = low }, index) =>
      probabilities[index]! >= Math.max(min, max - ((max - min) * (similarity - low)) / (high - low)),
  );
}

/** Whether `model` rejects every chunk of `answer`, by the lowest threshold that could confirm a passage. */
export async function areChunksIrrelevant(answer: Answer, model: RelevanceModel): Promise<boolean> {
  const probabilities = await predictRelevance(answer, answer.chunks, model);
  return probabilities.every((probability) => probability < RELEVANCE_THRESHOLD.min);
}
