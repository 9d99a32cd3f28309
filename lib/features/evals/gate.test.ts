import { expect, it } from "vitest";
import { evaluateGate } from "./gate";
import { formatGateJunit } from "./gate-junit";
import { formatGateMarkdown } from "./gate-markdown";
import { buildGateReport } from "./gate-report";
import { createTestResult, simulateGateVerdicts } from "./test-results";

const createRun = (caseCount, getRank: (id: number) => number | null = () => 1) =>
  Array.from({ length: caseCount }, (_, id) => createTestResult(id, getRank(id)));
const createBrokenRun = (brokenCount, caseCount = 40) => createRun(caseCount, (id) => (id < brokenCount ? null : 1));
const getVerdict = (baseline, candidate, rules = {}) => evaluateGate(baseline, candidate, { k: 5, ...rules }).verdict;

it.each([
  [100, 1, 0.1],
  [40, 3, 0.3],
  [10, 3, 0.1],
])("rarely stops equal runs of %i cases, with %i baseline runs", (cases, baselines, missRate) => {
  const { pass, worse } = simulateGateVerdicts({ cases, baselines, miss: [missRate, missRate], trials: 200 });
  expect(worse).toBeLessThanOrEqual(0.05);
  expect(pass).toBeGreaterThanOrEqual(0.85);
});

it("finds a rise in misses from 10% to 20% on 400 cases", () => {
  expect(simulateGateVerdicts({ cases: 400, baselines: 1, miss: [0.1, 0.2], trials: 20 }).worse).toBeGreaterThan(0.8);
});

it("confirms three newly failing cases against three baseline runs that pass them", () => {
  expect(getVerdict(createRun(10), createBrokenRun(3, 10))).toBe("unjudged");
  expect(getVerdict([...createRun(10), ...createRun(10), ...createRun(10)], createBrokenRun(3, 10))).toBe("worse");
});

it("passes one newly failing case of forty, and says how to fail on it", () => {
  expect(evaluateGate(createRun(40), createBrokenRun(1), { k: 5 })).toMatchObject({
    verdict: "pass",
    headline: expect.stringMatching(/1 newly failing.*--max broken=0/),
  });
});

it.each([
  [0, "pass", "passed"],
  [8, "worse", "failed"],
])(
  "gives the verdict on the other cases beside an unjudged one, with %i broken",
  (brokenCount, judgedVerdict, title) => {
    expect(evaluateGate(createRun(41), createBrokenRun(brokenCount), { k: 5 })).toMatchObject({
      verdict: "unjudged",
      judgedVerdict,
      headline: expect.stringContaining(`Verdict on the other 40 cases: ${title}.`),
    });
  },
);

it("does not pass a run that another checker diagnosed", () => {
  const createAnsweredRun = (checker) => createRun(3).map((result) => ({ ...result, answer: "Yes.", checker }));
  expect(getVerdict(createAnsweredRun("models:1"), createAnsweredRun("models:1"))).toBe("pass");
  expect(getVerdict(createAnsweredRun("models:1"), createAnsweredRun("words"))).toBe("unjudged");
});

it("fails on more than noise, whatever the order of the rows, and never on a gain", () => {
  expect(getVerdict(createRun(40), createBrokenRun(3))).toBe("pass");
  expect(getVerdict(createRun(40), createBrokenRun(6).reverse())).toBe("worse");
  expect(getVerdict(createBrokenRun(20), createRun(40))).toBe("pass");
});

it.each([
  [1, 1],
  [1, 3],
  [2, 5],
  [5, 5],
  [5, 6],
  [1, 10],
  [3, 10],
  [1, 19],
  [2, 20],
  [4, 40],
  [5, 29],
])("does not pass %i newly broken of %i cases, too few for the test", (brokenCount, caseCount) => {
  const { verdict, headline } = evaluateGate(createRun(caseCount), createBrokenRun(brokenCount, caseCount), { k: 5 });
  expect([verdict, headline]).toEqual(["unjudged", expect.stringContaining("too few cases to test for significance")]);
});

it("does not pass a large fall that a few fixed cases keep from significance", () => {
  expect(
    getVerdict(
      createBrokenRun(3, 30),
      createRun(30, (id) => (id >= 20 ? null : 1)),
    ),
  ).toBe("unjudged");
  expect(
    getVerdict(
      createRun(4),
      createRun(4, () => 5),
    ),
  ).toBe("unjudged");
});

it("passes a small set that is unchanged, better, or within its measured noise", () => {
  expect(getVerdict(createBrokenRun(2, 5), createBrokenRun(2, 5))).toBe("pass");
  expect(getVerdict(createBrokenRun(2, 5), createRun(5))).toBe("pass");
  const noisyBaseline = [...createRun(5), ...createBrokenRun(1, 5)];
  expect(getVerdict(noisyBaseline, createBrokenRun(1, 5))).toBe("pass");
  expect(getVerdict(noisyBaseline, createBrokenRun(5, 5))).toBe("worse");
  expect(getVerdict([...createRun(5), ...createBrokenRun(4, 5)], createBrokenRun(5, 5))).toBe("unjudged");
});

it("fails a small set on a threshold, although its fall is inconclusive", () => {
  expect(getVerdict(createRun(5), createBrokenRun(5, 5), { max: { broken: 0 } })).toBe("worse");
});

it("fails on a worse ranking though every case still passes", () => {
  const { verdict, headline } = evaluateGate(
    createRun(40),
    createRun(40, () => 4),
    { k: 5 },
  );
  expect([verdict, headline]).toEqual(["worse", expect.stringContaining("MRR@5 fell from 1.000 to 0.250")]);
});

it("requires a fall to exceed a multiple of the difference between baseline runs", () => {
  const drifting = [...createBrokenRun(0, 100), ...createBrokenRun(15, 100)];
  expect(getVerdict(drifting, createBrokenRun(25, 100))).toBe("pass");
  expect(getVerdict(drifting, createBrokenRun(25, 100), { noiseMultiple: 1 })).toBe("worse");
  expect(getVerdict(drifting, createBrokenRun(50, 100))).toBe("worse");
});

it("fails on one must-pass case, marked on either side, and on a threshold", () => {
  const markFirstMustPass = (results) => results.with(0, { ...results[0], mustPass: true });
  expect(getVerdict(markFirstMustPass(createRun(40)), createBrokenRun(1))).toBe("worse");
  expect(getVerdict(createBrokenRun(1), markFirstMustPass(createBrokenRun(1)))).toBe("worse");
  expect(
    getVerdict(createRun(40), createBrokenRun(2), { min: { recall: 0.95 }, max: { broken: 2, missing_context: 0.05 } }),
  ).toBe("pass");
  for (const rules of [{ min: { recall: 0.96 } }, { max: { broken: 1 } }, { max: { missing_context: 0.04 } }])
    expect(getVerdict(createRun(40), createBrokenRun(2), rules)).toBe("worse");
  expect(getVerdict(createRun(40), createRun(40), { min: { faithfulness: 0.5 } })).toBe("unjudged");
});

it.each([
  ["Missing from the candidate", createRun(3), createRun(2)],
  ["Missing from the baseline", createRun(2), createRun(3)],
  [
    "Errored in the candidate: Late.",
    createRun(3),
    createRun(3).with(2, createTestResult(2, null, { status: "errored", reason: "Late." })),
  ],
  ["No answer in the candidate", createRun(3).with(2, createTestResult(2, 1, { answer: "Yes." })), createRun(3)],
  ["Only the baseline has gold chunks", createRun(3), createRun(3).with(2, createTestResult(2, 1, { expects: [] }))],
])("cannot judge, and names the case: %s", (reason, baseline, candidate) => {
  const { verdict, cases } = evaluateGate(baseline, candidate, { k: 5 });
  expect(verdict).toBe("unjudged");
  expect(cases.unjudged).toMatchObject([{ shown: { caseId: "c2" }, reason: expect.stringContaining(reason) }]);
});

it("accepts new cases with allowNew, and still enforces must-pass on them", () => {
  expect(getVerdict(createRun(2), createRun(3), { allowNew: true })).toBe("pass");
  expect(
    getVerdict(createRun(2), [...createRun(2), createTestResult(2, null, { mustPass: true })], { allowNew: true }),
  ).toBe("worse");
  expect(getVerdict(createRun(2), createRun(4).slice(2), { allowNew: true })).toBe("unjudged");
});

it("skips a case with nothing to check, but never passes on such cases alone", () => {
  const blank = createTestResult(9, null, { status: "unscorable", retrieval: null });
  expect(getVerdict([...createRun(2), blank], [...createRun(2), blank])).toBe("pass");
  expect(getVerdict([blank], [blank])).toBe("unjudged");
});

it("keeps users' text as text in Markdown and XML", () => {
  const question = '</testcase> &amp; &nbsp; ]]> "\u001b[2J\uFFFF\n# @team ``x`` <img src=x>';
  const decision = evaluateGate(createRun(1), [createTestResult(0, null, { question, mustPass: true })], { k: 5 });
  const shown = '(must pass) c0: </testcase> &amp; &nbsp; ]]> "\uFFFD[2J\uFFFD # @team ``x`` <img src=x>';
  expect(formatGateMarkdown(buildGateReport(decision, 5))).toContain(`- \`\`\` ${shown} \`\`\``);
  const xml = formatGateJunit(decision);
  expect(xml).toContain("&#60;/testcase&#62; &#38;amp; &#38;nbsp; ]]&#62; &#34;\uFFFD[2J\uFFFD #");
  expect(xml).toContain('<testsuites name="ragcause" tests="4" failures="2" errors="1" skipped="0">');
});
