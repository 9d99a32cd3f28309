import { expect, test } from "vitest";
import { computeBalancedAccuracy, computeKappa } from "./agreement";

const toCells = (matrix: number[][]) =>
  matrix.flatMap((row, actual) => row.map((count, predicted) => ({ truth: `${actual}`, said: `${predicted}`, count })));
const matchCloseTo = (value: number) => expect.closeTo(value, 5);
const matchEstimate = ([value, low, high]: number[]) => ({
  value: matchCloseTo(value),
  ...(low !== undefined && { interval: { low: matchCloseTo(low), high: matchCloseTo(high) } }),
});

// Values from scikit-learn's cohen_kappa_score and balanced_accuracy_score. Intervals from statsmodels' cohens_kappa
// and confint_proportions_2indep(method="newcomb").
// prettier-ignore
test.each([
  [[[41, 9], [13, 137]], [0.714286, 0.602962, 0.82561], [0.866667, 0.796835, 0.911445]],
  [[[35, 5], [140, 20]], [0, -0.050576, 0.050576], [0.5, 0.428683, 0.546313]],
  [[[2, 18], [25, 5]], [-0.692913, -0.903986, -0.481841], [0.133333, 0.074366, 0.264642]],
  [[[30, 4, 1], [6, 12, 2], [0, 5, 9]], [0.573635, 0.409042, 0.738228], [0.7]],
  [[[10, 2, 3], [1, 8, 1], [0, 0, 0]], [0.513889, 0.248248, 0.779529], [0.733333]],
])("kappa and balanced accuracy of %j", (matrix, expectedKappa, expectedAccuracy) => {
  expect(computeKappa(toCells(matrix))).toMatchObject(matchEstimate(expectedKappa));
  expect(computeBalancedAccuracy(toCells(matrix))).toMatchObject(matchEstimate(expectedAccuracy));
});

// prettier-ignore
test("an undefined statistic is null, and perfect agreement has no interval", () => {
  for (const matrix of [[], [[9, 0], [0, 0]]]) {
    expect([computeKappa(toCells(matrix)), computeBalancedAccuracy(toCells(matrix))]).toEqual([null, null]);
  }
  expect(computeKappa(toCells([[2, 0], [0, 1]]))).toEqual({ value: 1, interval: null });
});
