export function toProbability(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

/** The probability is clamped to [0.0001, 0.9999], so that the result is finite. */
export function toLogit(probability: number): number {
  const clamped = Math.min(0.9999, Math.max(0.0001, probability));
  return Math.log(clamped / (1 - clamped));
}

export function computeSoftmax(logits: ArrayLike<number>): number[] {
  const values = Array.from(logits);
  const maximum = values.reduce((a, b) => Math.max(a, b), -Infinity);
  const weights = values.map((logit) => Math.exp(logit - maximum));
  const total = weights.reduce((a, b) => a + b, 0);
  return weights.map((weight) => weight / total);
}

export function computeDotProduct(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index]! * b[index]!;
  return total;
}

/** A multinomial logistic regression: for each class, a weight for each feature and then the intercept. */
export type LinearClassifier = number[][];

export function classifyFeatures(classifier: LinearClassifier, features: number[]): number[] {
  return computeSoftmax(classifier.map((weights) => computeDotProduct(features, weights) + weights.at(-1)!));
}
