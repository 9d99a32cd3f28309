import { expect, test } from "vitest";
import { buildHeadline } from "./headline";
import { diffPrompts } from "./prompt-diff";
import type { RateCell } from "./rates";
import { computeVerdicts } from "./verdicts";

const createCell = (
  answers: number,
  wordCause: RateCell["wordCause"],
  modelCause?: RateCell["measured"],
): RateCell => ({
  answers,
  wordCause,
  measured: modelCause ?? wordCause,
  checker: modelCause ? "models" : "words",
  heard: false,
  rating: "(none)",
});
const compareCells = (baseline: RateCell[], candidate: RateCell[]) => computeVerdicts({ baseline, candidate }, () => 1);
// The word checker flags 2,000 of 10,000 answers. The local model unflags 1,000 of those and flags 800 others.
const FLAGGED = [createCell(1000, "unsupported", "unsupported"), createCell(1000, "unsupported", "none")];
const FULLY_CHECKED = [...FLAGGED, createCell(800, "none", "unsupported"), createCell(7200, "none", "none")];

test("uses the word checker's causes if the local model has diagnosed only the candidate's flagged answers", () => {
  const { checker, verdict, causes } = compareCells(FULLY_CHECKED, [...FLAGGED, createCell(8000, "none")]);
  expect([checker, verdict, causes.unsupported.change]).toEqual(["words", "unclear", 0]);
});

test("uses the local model's weighted causes once it has diagnosed a sample of the unflagged answers", () => {
  const sample = [createCell(80, "none", "unsupported"), createCell(720, "none", "none"), createCell(7200, "none")];
  const { checker, causes } = compareCells(FULLY_CHECKED, [...FLAGGED, ...sample]);
  expect(checker).toBe("models");
  expect(causes.unsupported.candidate.value).toBeCloseTo(18);
});

test("reports a release as worse if pipeline errors replace its unsupported claims", () => {
  const verdicts = compareCells(
    [createCell(200, "unsupported"), createCell(800, "none")],
    [createCell(20, "unsupported"), createCell(900, "error"), createCell(80, "none")],
  );
  expect(verdicts.verdict).toBe("worse");
  expect(
    buildHeadline(
      { baseline: { release: "a", diagnosed: 1000 }, candidate: { release: "b", diagnosed: 1000 } },
      verdicts,
    ),
  ).toContain("pipeline errors rose from 0.0 to 90.0 per 100 answers");
});

test("returns an unclear verdict and finite rates if a release has no diagnosed answer", () => {
  const { verdict, causes } = compareCells([createCell(50, "none")], [createCell(5, "undiagnosed")]);
  expect(verdict).toBe("unclear");
  expect(JSON.stringify(causes).replaceAll('"moreAnswers":null', "")).not.toContain("null");
});

test("diffs a prompt's template and ignores its interpolated values", () => {
  const createPrompts = (rule: string) =>
    Array.from({ length: 40 }, (_, n) => ["Be brief.", rule, `The user is ${rule.length}-${n}.`]);
  expect(diffPrompts({ baseline: createPrompts("Cite."), candidate: createPrompts("Never cite.") })).toEqual([
    { text: "Be brief.", change: "same" },
    { text: "Cite.", change: "removed" },
    { text: "Never cite.", change: "added" },
  ]);
});
