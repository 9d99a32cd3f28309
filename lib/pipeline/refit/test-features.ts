import { MODEL_CAUSES, type ModelCause } from "@/lib/diagnosis/diagnoser";
import calibration from "@/lib/diagnosis/model/calibration.json";
import { createIdentityClassifier } from "@/lib/shared/stats/fit-classifier";
import { createSeededRandom } from "@/lib/shared/stats/random";

const FEATURE_COUNT = 16;

/** Replaces the shipped last layer, so that tests do not depend on a training run. Returns a function that restores it. */
export function replaceCalibration(extraFeatureCount = 0): () => void {
  const { classifier } = calibration;
  calibration.classifier = createIdentityClassifier(MODEL_CAUSES.length, FEATURE_COUNT + extraFeatureCount);
  return () => void (calibration.classifier = classifier);
}

/** Features from which the layer of `replaceCalibration` predicts `cause`. The last one is `teamSignal`. */
export function createFeatures(seed: number, cause: ModelCause, teamSignal: number): number[] {
  const random = createSeededRandom(seed);
  return Array.from(
    { length: FEATURE_COUNT },
    (_, index) => (MODEL_CAUSES[index] === cause ? 6 : 0) + random() - 0.5,
  ).with(-1, teamSignal);
}
