import { beforeAll, expect, it } from "vitest";
import { MODEL_CAUSES } from "@/lib/diagnosis/diagnoser";
import { createSeededRandom } from "@/lib/shared/stats/random";
import { evaluateRefit } from "./evaluate-refit";
import { createFeatures, replaceCalibration } from "./test-features";

beforeAll(() => replaceCalibration());

const GOOD = { count: 60, predicted: "none", actual: "none", weight: 4 };
const BAD = { count: 40, predicted: "unsupported", actual: "unsupported" };
const FALSE_ALARMS = { count: 40, predicted: "unsupported", actual: "none", teamSignal: 2 };
const MISSES = { count: 40, predicted: "none", actual: "unsupported", teamSignal: 2, weight: 2 };

function createLabels(...groups) {
  let seed = 0;
  return groups.flatMap(({ count, predicted, actual, teamSignal = -2, weight = 1, impliedCauses = [0, 1, 2, 3, 4] }) =>
    Array.from({ length: count }, () => ({
      features: createFeatures(seed++, predicted, teamSignal),
      label: MODEL_CAUSES.indexOf(actual),
      weight,
      impliedCauses,
      source: "review",
      stratum: predicted === "none" ? "rest" : "flagged",
    })),
  );
}

it("adopts a layer that clears false alarms, and keeps it when the labels show nothing new", async () => {
  const labels = createLabels(GOOD, BAD, FALSE_ALARMS);
  const { report, classifier } = await evaluateRefit(labels);
  expect(report).toMatchObject({ state: "in_use", before: { accuracy: 280 / 320, goodAnswersBlamed: 40 / 280 } });
  expect(report.after.accuracy).toBeGreaterThan(0.97);
  expect((await evaluateRefit(labels, classifier)).classifier).toBe(classifier);
});

it.each([0.2, 0.85])("does not adopt a layer fitted to random labels of which %f are good", async (goodShare) => {
  const random = createSeededRandom(7);
  const labels = createLabels({ ...GOOD, count: 200 }, BAD, FALSE_ALARMS).map((label) => ({
    ...label,
    label: random() < goodShare ? 0 : 1 + Math.floor(4 * random()),
  }));
  expect(await evaluateRefit(labels)).toMatchObject({ report: { state: "not_better" }, classifier: undefined });
});

it("does not adopt a more accurate layer that blames more good answers", async () => {
  const { report, classifier } = await evaluateRefit(
    createLabels(GOOD, BAD, MISSES, { ...MISSES, count: 4, actual: "none" }),
  );
  expect([report.state, classifier]).toEqual(["blames_good_answers", undefined]);
  expect(report.after.accuracy).toBeGreaterThan(report.before.accuracy);
});

it("counts no gain from a cause that the trace rules out", async () => {
  expect((await evaluateRefit(createLabels(GOOD, BAD, MISSES))).report.state).toBe("in_use");
  const labels = createLabels(GOOD, BAD, { ...MISSES, impliedCauses: [0, 1, 2, 0, 4] });
  expect((await evaluateRefit(labels)).report.state).toBe("not_better");
});

it("returns to the default layer once corrected labels contradict the adopted one", async () => {
  const { classifier } = await evaluateRefit(createLabels(GOOD, BAD, FALSE_ALARMS));
  const corrected = createLabels(GOOD, BAD, { ...FALSE_ALARMS, actual: "unsupported" });
  expect([classifier?.length, (await evaluateRefit(corrected, classifier)).classifier]).toEqual([5, undefined]);
});

it("needs labels on answers that nothing flagged", async () => {
  const { report } = await evaluateRefit(createLabels({ ...BAD, count: 200 }, FALSE_ALARMS));
  expect(report).toMatchObject({ state: "too_few_labels", missingLabels: { total: 0, bad: 0, unflaggedGood: 30 } });
});
