import { expect, it } from "vitest";
import { MODEL_CAUSES } from "@/lib/diagnosis/diagnoser";
import { parseApplication } from "./parse-application";
import { Random } from "./random";
import { readCorpus } from "./read-corpus";
import { createCorpusSampler } from "./sample-rows";

const corpus = readCorpus();
const drawRows = (count, seed) => Array.from({ length: count }, createCorpusSampler(corpus, new Random(seed)));

it("composes rows whose cause agrees with their other labels", () => {
  const rows = drawRows(3000, 1);
  expect(new Set(rows.map(({ causes }) => causes[0]))).toEqual(new Set(MODEL_CAUSES));
  for (const { input, causes, spans, rules, sources, hasBadClaim, isSufficient } of rows) {
    const isViolated = [...rules.prompt, ...rules.question].some((rule) => rule.isViolated);
    expect(spans.at(-1).end).toBe(input.answer.length);
    expect(sources.some(({ isAtFault }) => isAtFault)).toBe(causes[0] === "mismatch");
    expect(causes[0] === "none" && (hasBadClaim === true || isViolated || isSufficient === false)).toBe(false);
    expect(causes[0] === "instruction" && !isViolated).toBe(false);
    expect(causes[0] === "missing_context" && isSufficient).toBe(false);
  }
});

it("composes the same rows from the same seed", () => {
  expect(drawRows(50, 2)).toEqual(drawRows(50, 2));
});

it("names the file and the question that refer to an unknown document", () => {
  const source = "SYSTEM\nHelp.\nDOC d1 | Dogs |\nDogs travel free.\nQ needs=d2\nU dogs?\nA <d1>Free.";
  expect(() => parseApplication("ferry.txt", source)).toThrow('ferry.txt: unknown document d2 in question "dogs?"');
});
