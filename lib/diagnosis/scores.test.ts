import { expect, it } from "vitest";
import { diagnoseAnswer } from "./diagnose-answer";
import { computeAnswerScores } from "./scores";
import { createTestAnswer, createTestChunk } from "./test-answer";
import { createScriptedDiagnoser } from "./test-diagnoser";

const REFUND = "Annual plans can be refunded in full within 30 days of purchase.";
const ENCRYPTION = "Backups are encrypted on your device before upload.";

async function computeScores(overrides, script = { relevant: [1] }) {
  const chunks = [createTestChunk(ENCRYPTION), createTestChunk(REFUND)];
  const answer = createTestAnswer({ question: "Can annual plans be refunded?", answer: REFUND, chunks, ...overrides });
  const answerScores = computeAnswerScores(answer, await diagnoseAnswer(answer, createScriptedDiagnoser(script)));
  return Object.values(answerScores).map(({ value, why }) => value ?? why);
}

it("scores faithfulness, relevance, precision and recall", async () => {
  const answer = `${REFUND} Our Lisbon office opened in 1987.`;
  const expected = { reference: `${REFUND} Monthly subscriptions renew on Fridays.`, chunks: [] };
  expect(await computeScores({ answer, expected }, { relevant: [1], causes: { unsupported: 0.9 } })).toEqual([
    0.5, 1, 0.5, 0.5,
  ]);
});

it("gives a supported answer to another question no relevance and no precision", async () => {
  expect(await computeScores({ question: "Is there a student discount?" }, {})).toEqual([1, 0, 0, expect.any(String)]);
});

it("ranks by the gold chunks when there are any", async () => {
  expect(await computeScores({ expected: { reference: REFUND, chunks: [createTestChunk(ENCRYPTION)] } })).toEqual([
    1, 1, 1, 1,
  ]);
});

it("gives a reason instead of a number if it cannot compute a score", async () => {
  const anyReason = expect.any(String);
  expect(await computeScores({ answer: "I don't know." })).toEqual([anyReason, 0, 0.5, "Requires a reference answer"]);
  const expected = { reference: REFUND, chunks: [] };
  expect(await computeScores({ retrieval: "unrecorded", chunks: [], expected })).toEqual([
    anyReason,
    anyReason,
    anyReason,
    anyReason,
  ]);
});
