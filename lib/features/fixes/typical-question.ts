import type { Fix } from "@/lib/diagnosis/lookup";
import { addVectors, toUnitVector } from "@/lib/shared/stats/embedding";
import { computeDotProduct } from "@/lib/shared/stats/logistic";
import { computeQuantile, sumBy } from "@/lib/shared/stats/summaries";

/** Returns a function that scores a fix by its embedding's similarity to the centroid of `fixes`. */
function createEmbeddingScorer(fixes: Fix[]): (fix: Fix) => number {
  const vectors = new Map(fixes.map((fix) => [fix, toUnitVector(fix.embedding!)]));
  const sum = vectors.values().reduce((total, vector) => addVectors(total, vector));
  return (fix) => computeDotProduct(vectors.get(fix)!, sum);
}

/** Returns a function that scores a fix by how many other questions of `fixes` have its terms. */
function createTermScorer(fixes: Fix[]): (fix: Fix) => number {
  const occurrences = Map.groupBy(
    fixes.flatMap(({ terms = [] }) => terms),
    (term) => term,
  );
  return ({ terms = [] }) => sumBy(terms, (term) => occurrences.get(term)!.length - 1) / Math.sqrt(terms.length || 1);
}

/** Returns the items whose score is at least the `fraction` quantile of the scores, and positive if any is. */
function selectBest(fixes: Fix[], scoreFix: (fix: Fix) => number, fraction: number): Fix[] {
  const scores = fixes.map(scoreFix);
  const maxScore = Math.max(...scores);
  const minScore = Math.max(computeQuantile(scores, fraction) ?? maxScore, Math.min(Number.MIN_VALUE, maxScore));
  return fixes.filter((_, index) => scores[index]! >= minScore);
}

/** Returns the fix whose question is most similar to the others of a topic. A tie goes to the oldest. */
export function findTypicalQuestion(fixes: Fix[]): Fix {
  const embedded = fixes.filter(({ embedding }) => embedding);
  const sample = embedded.length > 0 ? embedded : fixes;
  // A follow-up question, which has a `context`, is often unclear by itself.
  const standalone = sample.filter(({ context }) => !context);
  const candidates = standalone.length > 0 ? standalone : sample;
  if (embedded.length === 0) return selectBest(candidates, createTermScorer(sample), 1).at(-1)!;
  // Embeddings ignore the language, so the terms first restrict the choice to the wording of most users.
  return selectBest(selectBest(candidates, createTermScorer(sample), 0.6), createEmbeddingScorer(sample), 1).at(-1)!;
}
