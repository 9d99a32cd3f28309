import { expect, test } from "vitest";
import { computeDesignEffect } from "./design-effect";
import { computeWilsonInterval } from "./intervals";
import { estimateDifference, computeRequiredGrowth, createProportion, computeWeightedProportion } from "./proportions";

test("gives Wilson's interval, and Newcombe's for a difference", () => {
  expect(computeWilsonInterval(81, 263)).toEqual({ low: expect.closeTo(0.2553, 4), high: expect.closeTo(0.3662, 4) });
  expect(computeWilsonInterval(0, 20)).toEqual({ low: 0, high: expect.closeTo(0.1611, 4) });
  expect(estimateDifference(createProportion(48, 80), createProportion(56, 70))).toMatchObject({
    low: expect.closeTo(0.0524, 4),
    high: expect.closeTo(0.3339, 4),
  });
});

test("weights a stratum by its size, and counts a partly checked one as less evidence", () => {
  const flagged = { size: 100, checked: 100, hits: 80 };
  const partlySampled = computeWeightedProportion([flagged, { size: 900, checked: 90, hits: 9 }]);
  expect(partlySampled.value).toBeCloseTo(0.17);
  expect(partlySampled.size).toBeLessThan(200);
  expect(computeWeightedProportion([flagged, { size: 900, checked: 900, hits: 90 }]).size).toBeCloseTo(1000);
});

test("counts a conversation whose turns all agree as one answer", () => {
  const clusters = Array.from({ length: 500 }, (_, n) => ({ size: 4, hits: n % 5 ? 0 : 4 }));
  expect(computeDesignEffect([clusters])).toBeCloseTo(4, 0);
  expect(computeDesignEffect([clusters.map(({ hits }) => ({ size: 1, hits: hits / 4 }))])).toBe(1);
});

test("computes the sample growth needed to detect a change, for the candidate alone if that suffices", () => {
  const [before, after] = computeRequiredGrowth(createProportion(10, 100), createProportion(15, 100), 0.95);
  expect(
    estimateDifference(createProportion(10 * before, 100 * before), createProportion(15 * after, 100 * after)).low,
  ).toBeGreaterThan(0);
  expect(computeRequiredGrowth(createProportion(1000, 10_000), createProportion(15, 100), 0.95)[0]).toBe(1);
});
