export interface ScoredItem {
  score: number;
  bad: boolean;
}

export function computeMean(values: number[]): number {
  return values.reduce((total, value) => total + value, 0) / values.length;
}

export function computeProportion<Item>(items: Item[], predicate: (item: Item) => boolean): number {
  return items.filter(predicate).length / items.length;
}

/** Returns the probability that a bad item scores higher than a good one. A tie counts as half. */
export function computeAuroc(items: ScoredItem[]): number {
  const good = items.filter(({ bad }) => !bad);
  const computeWinRate = (score: number): number =>
    computeMean(good.map((other) => (Math.sign(score - other.score) + 1) / 2));
  return computeMean(items.filter(({ bad }) => bad).map(({ score }) => computeWinRate(score)));
}

/** Returns the proportions of bad and of good items that are flagged. */
export function computeFlagRates<Item extends { bad: boolean }>(
  items: Item[],
  isFlagged: (item: Item) => boolean,
): { truePositiveRate: number; falsePositiveRate: number } {
  const computeClassFlagRate = (isBad: boolean): number =>
    computeProportion(
      items.filter(({ bad }) => bad === isBad),
      isFlagged,
    );
  return { truePositiveRate: computeClassFlagRate(true), falsePositiveRate: computeClassFlagRate(false) };
}

export function formatRoundedPercent(value: number): string {
  return `${Math.round(value * 100)}%`;
}
