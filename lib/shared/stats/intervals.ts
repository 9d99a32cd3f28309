import { computeNormalQuantile } from "./distributions";

export interface Interval {
  low: number;
  high: number;
}

/**
 * The Wilson score interval of the proportion `count / total`. Counts may be fractional. Returns [0, 1] if `total` is
 * 0.
 */
export function computeWilsonInterval(count: number, total: number, confidence = 0.95): Interval {
  if (total <= 0) return { low: 0, high: 1 };
  const z = computeNormalQuantile((1 + confidence) / 2);
  const centre = (count + z ** 2 / 2) / (total + z ** 2);
  const halfWidth = (z * Math.sqrt((count * (total - count)) / total + z ** 2 / 4)) / (total + z ** 2);
  return { low: count <= 0 ? 0 : centre - halfWidth, high: count >= total ? 1 : centre + halfWidth };
}
