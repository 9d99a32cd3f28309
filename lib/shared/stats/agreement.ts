import { computeNormalQuantile } from "./distributions";
import { computeWilsonInterval, type Interval } from "./intervals";

/**
 * One cell of a confusion matrix: `truth` is the actual label and `said` the predicted one. Omitted cells have a count
 * of 0.
 */
export interface ConfusionCell {
  truth: string;
  said: string;
  count: number;
}

export interface AgreementEstimate {
  value: number;
  /** The 95% confidence interval, or null if it cannot be estimated. */
  interval: Interval | null;
}

export function sumCellCounts(
  cells: ConfusionCell[],
  predicate: (cell: ConfusionCell) => boolean = () => true,
): number {
  return cells.reduce((sum, cell) => sum + (predicate(cell) ? cell.count : 0), 0);
}

function computeMarginalCounts(cells: ConfusionCell[], side: "truth" | "said"): Map<string, number> {
  const counts = new Map<string, number>();
  for (const cell of cells) if (cell.count) counts.set(cell[side], (counts.get(cell[side]) ?? 0) + cell.count);
  return counts;
}

/** Cohen's kappa, with the large-sample interval of Fleiss, Cohen and Everitt. Null when only one label occurs. */
export function computeKappa(cells: ConfusionCell[]): AgreementEstimate | null {
  const totalCount = sumCellCounts(cells);
  const [actualCounts, predictedCounts] = [computeMarginalCounts(cells, "truth"), computeMarginalCounts(cells, "said")];
  const getProportion = (counts: Map<string, number>, label: string): number => (counts.get(label) ?? 0) / totalCount;
  const chanceAgreement = [...actualCounts.keys()].reduce(
    (sum, label) => sum + getProportion(actualCounts, label) * getProportion(predictedCounts, label),
    0,
  );
  if (totalCount === 0 || chanceAgreement === 1) return null;
  const value =
    (sumCellCounts(cells, ({ truth, said }) => truth === said) / totalCount - chanceAgreement) / (1 - chanceAgreement);

  const secondMoment = cells.reduce((sum, { truth, said, count }) => {
    const term =
      Number(truth === said) -
      (getProportion(predictedCounts, truth) + getProportion(actualCounts, said)) * (1 - value);
    return sum + (count / totalCount) * term ** 2;
  }, 0);
  const variance =
    (secondMoment - (value - chanceAgreement * (1 - value)) ** 2) / (totalCount * (1 - chanceAgreement) ** 2);
  // This formula gives zero variance for perfect agreement, which would be a misleading zero-width interval.
  if (variance < 1e-12) return { value, interval: null };
  const halfWidth = computeNormalQuantile(0.975) * Math.sqrt(variance);
  return { value, interval: { low: Math.max(-1, value - halfWidth), high: Math.min(1, value + halfWidth) } };
}

/**
 * The mean recall of the actual labels. The interval combines the recalls' Wilson intervals in quadrature, which for
 * two labels is Newcombe's method. Null if fewer than two actual labels occur.
 */
export function computeBalancedAccuracy(cells: ConfusionCell[]): (AgreementEstimate & { interval: Interval }) | null {
  const recalls = [...computeMarginalCounts(cells, "truth")].map(([label, totalCount]) => {
    const correctCount = sumCellCounts(cells, ({ truth, said }) => truth === label && said === label);
    return { value: correctCount / totalCount, ...computeWilsonInterval(correctCount, totalCount) };
  });
  if (recalls.length < 2) return null;
  const value = recalls.reduce((sum, recall) => sum + recall.value, 0) / recalls.length;
  const computeMargin = (side: keyof Interval): number =>
    Math.hypot(...recalls.map((recall) => recall[side] - recall.value)) / recalls.length;
  return { value, interval: { low: value - computeMargin("low"), high: value + computeMargin("high") } };
}
