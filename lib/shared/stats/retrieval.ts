export const RETRIEVAL_METRICS = ["recall", "hitRate", "precision", "mrr", "ndcg"] as const;
export type RetrievalScores = Record<(typeof RETRIEVAL_METRICS)[number], number>;

const computeDiscount = (index: number): number => 1 / Math.log2(index + 2);

/**
 * Scores one ranking at `k`, with binary relevance. `ranking` lists the indexes of the gold passages in each chunk. A
 * passage counts once, so a duplicate chunk occupies a rank and adds no gain.
 */
export function computeRetrievalScores(ranking: number[][], goldCount: number, k: number): RetrievalScores {
  const foundGoldIndexes = new Set<number>();
  const hitIndexes = ranking.slice(0, k).flatMap((goldIndexes, index) => {
    const previousSize = foundGoldIndexes.size;
    for (const goldIndex of goldIndexes) foundGoldIndexes.add(goldIndex);
    return foundGoldIndexes.size > previousSize ? [index] : [];
  });
  // A chunk that contains two gold passages also counts as one hit in the ideal ranking.
  const idealHitCount = Math.min(k, goldCount - foundGoldIndexes.size + hitIndexes.length);
  let idealGain = 0;
  for (let index = 0; index < idealHitCount; index++) idealGain += computeDiscount(index);
  return {
    recall: foundGoldIndexes.size / goldCount,
    hitRate: hitIndexes.length ? 1 : 0,
    precision: hitIndexes.length / k,
    mrr: hitIndexes[0] === undefined ? 0 : 1 / (hitIndexes[0] + 1),
    ndcg: hitIndexes.reduce((gain, index) => gain + computeDiscount(index), 0) / idealGain,
  };
}
