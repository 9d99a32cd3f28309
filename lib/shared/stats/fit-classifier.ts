import { classifyFeatures, type LinearClassifier } from "./logistic";

export interface LabelledFeatures {
  features: number[];
  /** The index of the correct class. */
  label: number;
  weight: number;
}

const STEP_COUNT = 600;
const LEARNING_RATE = 0.05;

export function createZeroClassifier(classCount: number, featureCount: number): LinearClassifier {
  return Array.from({ length: classCount }, () => Array<number>(featureCount + 1).fill(0));
}

/** Uses the first `classCount` features as the logits, and ignores the others. */
export function createIdentityClassifier(classCount: number, featureCount: number): LinearClassifier {
  return createZeroClassifier(classCount, featureCount).map((weights, index) => weights.with(index, 1));
}

/**
 * Fits a multinomial logistic regression with full-batch Adam. The L2 `penalty`, in units of sample weight, pulls each
 * weight towards its value in `prior`.
 */
export function fitClassifier(samples: LabelledFeatures[], prior: LinearClassifier, penalty: number): LinearClassifier {
  for (const steps = iterateFit(samples, prior, penalty); ;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** `fitClassifier` as a generator that yields before each step, so that a server can do other work in between. */
export function* iterateFit(
  samples: LabelledFeatures[],
  prior: LinearClassifier,
  penalty: number,
): Generator<void, LinearClassifier> {
  const classifier = structuredClone(prior);
  const [means, variances] = [0, 1].map(() => createZeroClassifier(prior.length, prior[0]!.length - 1)) as [
    LinearClassifier,
    LinearClassifier,
  ];
  for (let step = 1; step <= STEP_COUNT; step++) {
    yield;
    const gradients = classifier.map((weights, label) =>
      weights.map((weight, index) => penalty * (weight - prior[label]![index]!)),
    );
    for (const { features, label, weight } of samples) {
      classifyFeatures(classifier, features).forEach((probability, predicted) => {
        const error = weight * (probability - Number(predicted === label));
        const gradient = gradients[predicted]!;
        for (let index = 0; index < gradient.length; index++) gradient[index]! += error * (features[index] ?? 1);
      });
    }
    const rate = LEARNING_RATE * Math.min(1, 2 * (1 - step / STEP_COUNT));
    gradients.forEach((row, label) => {
      row.forEach((gradient, index) => {
        const mean = (means[label]![index] = 0.9 * means[label]![index]! + 0.1 * gradient);
        const variance = (variances[label]![index] = 0.99 * variances[label]![index]! + 0.01 * gradient ** 2);
        classifier[label]![index]! -= (rate * mean) / (Math.sqrt(variance) + 1e-9);
      });
    });
  }
  return classifier.map((weights) => weights.map((weight) => Math.round(weight * 1e4) / 1e4));
}
