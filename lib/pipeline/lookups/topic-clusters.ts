import { computeShortHash } from "@/lib/assembly/chunk-keys";
import { addVectors, type Embedding, toUnitVector } from "@/lib/shared/stats/embedding";
import { computeDotProduct } from "@/lib/shared/stats/logistic";

/** Chosen with `bench/accuracy/topics.ts`. */
const MIN_TOPIC_SIMILARITY = 0.555;
/** A follow-up needs this much more, because the turns of a conversation are similar even after a change of topic. */
const FOLLOW_UP_MARGIN = 0.08;
/** One member is weak evidence of a topic, so a small topic needs this much more, divided by its size. */
const SMALL_TOPIC_MARGIN = 0.04;

interface Cluster {
  /** The sum of its members' unit vectors, and the length of that sum. */
  sum: Float32Array;
  norm: number;
  size: number;
}

/** Clusters questions by their embeddings, one at a time, so that a topic keeps its key as it grows. */
export class TopicClusters {
  readonly #clusters = new Map<string, Cluster>();
  readonly #members = new Map<string, { topic: string; vector: Float32Array }>();

  get size(): number {
    return this.#members.size;
  }

  /** Puts an answer in `topic`, regardless of its similarity. */
  add(answerId: string, embedding: Embedding, topic: string): void {
    this.#remove(answerId);
    const vector = toUnitVector(embedding);
    this.#members.set(answerId, { topic, vector });
    this.#updateCluster(topic, vector, 1);
  }

  /**
   * Moves an answer to the most similar topic, or else to a topic of its own, and returns that topic's key. A topic of
   * its own is `currentTopic`, unless other answers are in that.
   */
  assign(answerId: string, embedding: Embedding, currentTopic: string, { isFollowUp = false } = {}): string {
    this.#remove(answerId);
    const vector = toUnitVector(embedding);
    const ownTopic = this.#clusters.has(currentTopic) ? computeShortHash(12, currentTopic, answerId) : currentTopic;
    let best = { topic: ownTopic, similarity: MIN_TOPIC_SIMILARITY + (isFollowUp ? FOLLOW_UP_MARGIN : 0) };
    for (const [topic, { sum, norm, size }] of this.#clusters) {
      // The geometric mean of two measures: the similarity to the centroid, which lets a large topic absorb its
      // neighbours, and the mean similarity to the members, which splits a topic that has many wordings.
      const similarity = computeDotProduct(vector, sum) / Math.sqrt(norm * size) - SMALL_TOPIC_MARGIN / size;
      if (similarity > best.similarity) best = { topic, similarity };
    }
    this.add(answerId, embedding, best.topic);
    return best.topic;
  }

  #remove(answerId: string): void {
    const member = this.#members.get(answerId);
    if (member) this.#updateCluster(member.topic, member.vector, -1);
    this.#members.delete(answerId);
  }

  #updateCluster(topic: string, vector: Float32Array, delta: 1 | -1): void {
    const cluster = this.#clusters.get(topic);
    const sum = cluster ? addVectors(cluster.sum, vector, delta) : vector;
    const size = (cluster?.size ?? 0) + delta;
    if (size === 0) this.#clusters.delete(topic);
    else this.#clusters.set(topic, { sum, norm: Math.hypot(...sum), size });
  }
}
