import { expect, test } from "vitest";
import { listExperiments, runExperiment } from "./experiments";

// A hundredth of the trials, so each target is widened by two standard errors. The seed is fixed.
test.each(listExperiments(2))("$name", (experiment) => {
  const trials = Math.max(10, Math.ceil(experiment.trials / 100));
  const [low, high] = experiment.target;
  const computeTolerance = (proportion: number) => 2 * Math.sqrt((proportion * (1 - proportion)) / trials);
  const proportion = runExperiment(experiment, trials);
  expect(proportion).toBeGreaterThanOrEqual(low - computeTolerance(low));
  expect(proportion).toBeLessThanOrEqual(high + computeTolerance(high));
});
