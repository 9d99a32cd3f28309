import { expect, test, vi } from "vitest";
import { Scheduler } from "./scheduler";

test.each([
  [0, 0, ["analysis", "backgroundLookups"]],
  [0, 300, ["analysis", "overflowAnalysis"]],
  [300, 0, []],
  [300, 300, []],
  // The clock was set back by an hour.
  [3_600_000, 0, ["analysis", "backgroundLookups"]],
])("with intake busy for %i ms and analysis for %i ms, %j can run", (intakeMs, analysisMs, expected) => {
  vi.spyOn(Date, "now").mockReturnValue(1000);
  const scheduler = new Scheduler();
  new Float64Array(scheduler.memory).set([1000 + intakeMs, 1000 + analysisMs]);
  const works = ["analysis", "overflowAnalysis", "backgroundLookups"];
  expect(works.filter((work) => scheduler.canRun(work))).toEqual(expected);
});
