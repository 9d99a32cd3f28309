import type { Answer } from "@/lib/assembly/answer";
import {
  addVectors,
  type Embedding,
  normalizeVector,
  quantizeEmbedding,
  toUnitVector,
} from "@/lib/shared/stats/embedding";
import { computeDotProduct } from "@/lib/shared/stats/logistic";
import type { Topic } from "./build-topic";
import { type EmbedTexts, listQuestionTurns } from "./embed-question";
import { findFollowUpContext, type MeasureSimilarities } from "./follow-up-context";

/** A question without content. A text's similarity to it is called its vagueness. */
const EMPTY_QUESTION = "?";
/** The weight of a follow-up's context rises from 0 to 1 over this range of vagueness. */
const VAGUENESS_RANGE = { min: 0.53, max: 0.65 };
/** Less than 1, so that the vector of `EMPTY_QUESTION` itself does not become zero. */
const REMOVED_SHARE = 0.999;

/**
 * Adds to `topic` the embedding by which questions are grouped, unless it has one. A follow-up that is specific enough
 * is embedded without the earlier turns, which may be on another topic, and loses its `context`.
 */
export async function embedTopic(
  answer: Answer,
  topic: Topic,
  embedTexts: EmbedTexts,
): Promise<Topic & { embedding: Embedding }> {
  if (topic.embedding) return { ...topic, embedding: topic.embedding };
  const turns = listQuestionTurns(answer);
  const texts = [EMPTY_QUESTION, ...new Set([turns[0], turns.join("\n")])];
  const [empty, question, context = question] = (await embedTexts(texts)).map(toUnitVector);
  const { min, max } = VAGUENESS_RANGE;
  const contextWeight = Math.min(1, Math.max(0, (computeDotProduct(question!, empty!) - min) / (max - min)));
  // The component that all questions share would make vague questions similar to each other and to every topic.
  const removeSharedComponent = (vector: Float32Array): Float32Array =>
    normalizeVector(addVectors(vector, empty!, -REMOVED_SHARE * computeDotProduct(vector, empty!)));
  const measureSimilarities: MeasureSimilarities = async (phrases, answerText) => {
    const embeddings = await embedTexts([answerText || EMPTY_QUESTION, ...phrases]);
    const [reply, ...vectors] = embeddings.map((embedding) => removeSharedComponent(toUnitVector(embedding)));
    const conversation = normalizeVector(addVectors(removeSharedComponent(context!), reply!));
    return vectors.map((vector) => computeDotProduct(vector, conversation));
  };
  return {
    ...topic,
    context: topic.context && contextWeight > 0 ? await findFollowUpContext(answer, measureSimilarities) : undefined,
    embedding: quantizeEmbedding(
      addVectors(removeSharedComponent(question!), removeSharedComponent(context!), contextWeight),
    ),
  };
}
