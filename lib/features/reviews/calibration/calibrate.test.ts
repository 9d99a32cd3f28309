import { expect, test } from "vitest";
import { calibrateGraders } from "./calibrate";

let nextTimestamp = 0;
const createCases = (count: number, cause: string | null, overrides: object = {}) =>
  Array.from({ length: count }, () => ({
    at: nextTimestamp++,
    measured: "none",
    wordCause: "none",
    route: "(none)",
    review: cause && { cause, route: null },
    signals: [],
    acceptedChunk: null,
    gold: null,
    expectedRoute: null,
    ...overrides,
  }));
const findGrader = (id: string, cases: object[], gold = false) =>
  calibrateGraders(cases, gold).find((item) => item.id === id);
const calibrateChunkGrader = (flaggedBad: number, bad: number, flaggedGood: number, good: number) =>
  findGrader("chunks", [
    ...createCases(flaggedBad, "missing_context", { acceptedChunk: false }),
    ...createCases(bad - flaggedBad, "mismatch", { acceptedChunk: true }),
    ...createCases(flaggedGood, "none", { acceptedChunk: false }),
    ...createCases(good - flaggedGood, "unsupported", { acceptedChunk: true }),
    ...createCases(3, "undetermined", { acceptedChunk: false }),
  ]);

test("a grader that flags 87.5% of bad retrievals and 87.5% of good ones separates nothing", () => {
  // The intervals are SciPy's binomtest(...).proportion_ci(method="wilson").
  expect(calibrateChunkGrader(35, 40, 140, 160)).toMatchObject({
    n: 200,
    verdict: "nothing",
    summary: "It flags 87.5% of bad retrievals and 87.5% of good ones, so it does not discriminate usefully.",
    flagRates: {
      bad: { value: 0.875, interval: { low: expect.closeTo(0.738879, 5), high: expect.closeTo(0.945405, 5) } },
      good: { value: 0.875, interval: { low: expect.closeTo(0.81481, 5), high: expect.closeTo(0.917605, 5) } },
    },
    balancedAccuracy: { value: 0.5 },
    kappa: { value: expect.closeTo(0, 9) },
  });
  expect(calibrateChunkGrader(7, 8, 7, 8).summary).toMatch(/does not discriminate so far.*too small to be sure/);
});

test.each([
  [41, 50, 13, 150, "well"],
  [60, 150, 30, 150, "partly"],
  [2, 20, 25, 30, "inverted"],
  [5, 8, 3, 8, "too_few"],
  [4, 4, 0, 500, "too_few"],
  [60, 60, 0, 0, "too_few"],
])("flags on %i of %i bad and %i of %i good: %s", (flaggedBad, bad, flaggedGood, good, verdict) => {
  expect(calibrateChunkGrader(flaggedBad, bad, flaggedGood, good).verdict).toBe(verdict);
});

test("a support check is not scored on failures that it cannot detect", () => {
  const passes = { signals: [{ name: "check_support", value: "yes", passed: true, stage: "reflect" }] };
  const cases = ["unsupported", "instruction", "missing_context"].flatMap((cause) => createCases(1, cause, passes));
  expect(findGrader("signal:check_support", cases).flagRates).toMatchObject({ bad: { of: 1 }, good: { of: 1 } });
});

test("a decision not to search is scored against the route, and not against the retrieval", () => {
  const skips = { signals: [{ name: "needsRetrieval", value: "no", passed: false, stage: "grade" }] };
  const cases = [...createCases(2, "route", skips), ...createCases(1, "missing_context", skips)];
  expect(findGrader("signal:needsRetrieval", cases).flagRates).toMatchObject({ bad: { of: 2 }, good: { of: 1 } });
});

test("a score with no threshold is split at its median, even when most scores tie", () => {
  const createScoreSignal = (value: number) => ({ signals: [{ name: "quality", value, passed: null, stage: null }] });
  const judge = findGrader("signal:quality", [
    ...createCases(30, "unsupported", createScoreSignal(4)),
    ...createCases(10, "none", createScoreSignal(5)),
  ]);
  expect(judge).toMatchObject({ verdict: "well", rule: expect.stringContaining("under 5") });
});

test("a high score is a flag when the score is named for a fault", () => {
  const createScoreSignal = (value: number) => ({
    signals: [{ name: "hallucination", value, passed: null, stage: null }],
  });
  const cases = [
    ...createCases(20, "unsupported", createScoreSignal(0.9)),
    ...createCases(20, "none", createScoreSignal(0.2)),
  ];
  expect(findGrader("signal:hallucination", cases).verdict).toBe("well");
});

test("gold chunks test retrieval graders and the router, and never the diagnosis that reads them", () => {
  const lost = createCases(2, null, { gold: { retrieved: true, kept: false }, acceptedChunk: false });
  const routed = createCases(1, null, { route: "files", expectedRoute: "billing" });
  expect(calibrateGraders([...lost, ...routed], true)).toMatchObject([
    { id: "chunks", cells: [{ truth: "good", said: "bad", times: lost.map((item) => item.at) }] },
    { id: "router", cells: [{ truth: "billing", said: "files", count: 1 }] },
  ]);
});

test("the router is right unless the reviewer says otherwise", () => {
  const cases = [
    ...createCases(2, "unsupported", { route: "files" }),
    ...createCases(1, "route", { route: "files" }),
    ...createCases(1, "route", { route: "files", review: { cause: "route", route: "billing" } }),
  ];
  expect(findGrader("router", cases).cells.map(({ truth, count }) => [truth, count])).toEqual([
    ["files", 2],
    ["(another)", 1],
    ["billing", 1],
  ]);
});
