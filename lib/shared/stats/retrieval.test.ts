import * as fc from "fast-check";
import { expect, it } from "vitest";
import { computeRetrievalScores } from "./retrieval";

it("computes the standard metrics of a ranking", () => {
  const ndcg = (1 / Math.log2(3) + 1 / Math.log2(5)) / (1 + 1 / Math.log2(3) + 1 / 2);
  expect(computeRetrievalScores([[], [0], [], [2], [], [1]], 3, 5)).toEqual({
    recall: 2 / 3,
    hitRate: 1,
    precision: 0.4,
    mrr: 0.5,
    ndcg,
  });
  expect(computeRetrievalScores([], 2, 5)).toEqual({ recall: 0, hitRate: 0, precision: 0, mrr: 0, ndcg: 0 });
  expect(computeRetrievalScores([[0], [1]], 9, 2).ndcg).toBe(1);
});

it("stays between 0 and 1, and adds no gain for a duplicate chunk", async () => {
  const rankings = fc.array(fc.uniqueArray(fc.nat(3), { maxLength: 2 }), { maxLength: 8 });
  const property = fc.property(rankings, fc.integer({ min: 1, max: 20 }), (ranking, k) => {
    const scores = computeRetrievalScores(ranking, 4, k);
    for (const value of Object.values(scores)) expect(value >= 0 && value <= 1 + 1e-12).toBe(true);
    expect(computeRetrievalScores([...ranking, ...ranking], 4, k)).toEqual(scores);
  });
  await fc.assert(property, { seed: 1 });
});
