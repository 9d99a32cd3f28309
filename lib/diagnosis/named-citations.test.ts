import { expect, it } from "vitest";
import { lexicalDiagnoser } from "@/lib/diagnosis/lexical/lexical-diagnoser";
import { diagnoseAnswer } from "./diagnose-answer";
import { createTestAnswer, createTestChunk } from "./test-answer";

const FACT = "A checked bag of up to 23 kg costs €32";
const chunks = [
  createTestChunk(`${FACT}.`, { id: "KB-220", metadata: { title: "Fees (2026)", source: "help/bags.md" } }),
];
const runDiagnosis = (answer) =>
  diagnoseAnswer(createTestAnswer({ question: "What does a bag cost?", answer, chunks }), lexicalDiagnoser);

it.each([
  " (KB-220).",
  ". See [Fees (2026)](help/bags.md).",
  " (see Fees (2026)).",
  ". (bags.md, p. 14)",
  ".\n\nDocs: Fees (2026)",
  ". More info: help/bags.md",
])("treats %j as a citation, not as part of a claim", async (suffix) => {
  expect(await runDiagnosis(FACT + suffix)).toMatchObject({ cause: "none", claims: [{ verdict: "supported" }] });
});

it.each([" (KB-999).", " (KB-220 waives it for 17 members)."])("still checks %j", async (suffix) => {
  expect((await runDiagnosis(FACT + suffix)).claims[0].verdict).not.toBe("supported");
});
