import { expect, it } from "vitest";
import { mergeOutputs } from "./merge-outputs";

const createOutput = (violationProbability, violationRange) => ({
  spans: [],
  sources: [],
  rules: [{ role: "prompt", start: 0, end: 9, violationProbability }],
  violationRange,
  features: [0, -5, -5, -5, violationProbability > 0.5 ? 5 : -5],
  hasUnreadEvidence: false,
});

it.each([
  ["has offending text", { start: 0, end: 4 }, 0.9, 5],
  ["only lacks what the rule requires", undefined, 0.1, -5],
])("merges a rule's verdicts if the last part of an answer %s", (_, range, expectedProbability, expectedLogit) => {
  const { rules, features } = mergeOutputs({ answer: "Text." }, [createOutput(0.1), createOutput(0.9, range)], []);
  expect([rules[0].violationProbability, features[4]]).toEqual([expectedProbability, expectedLogit]);
});
