import { expect, test } from "vitest";
import { diagnoseAnswer } from "./diagnose-answer";
import { lexicalDiagnoser } from "./lexical/lexical-diagnoser";
import { createTestAnswer, createTestChunk } from "./test-answer";

test.each([
  ["route", "route", { route: "billing", expected: { reference: null, chunks: [], route: "loans" } }],
  [
    "chunks",
    "missing_context",
    { expected: { reference: null, chunks: [createTestChunk("Three days.")], route: null } },
  ],
])("an inferred %s field does not prove the cause %s", async (field, cause, fields) => {
  const declared = createTestAnswer({
    question: "How long is a loan?",
    chunks: [createTestChunk("Helmets are free.")],
    ...fields,
  });
  const inferred = { ...declared, provenance: { ...declared.provenance, [field]: "inferred" } };
  expect(await diagnoseAnswer(declared, lexicalDiagnoser)).toMatchObject({ cause, basis: "proven" });
  expect(await diagnoseAnswer(inferred, lexicalDiagnoser)).toMatchObject({ cause, basis: "suspected" });
});
