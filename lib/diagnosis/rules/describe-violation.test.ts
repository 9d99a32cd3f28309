import { expect, it } from "vitest";
import { lexicalDiagnoser } from "@/lib/diagnosis/lexical/lexical-diagnoser";
import { diagnoseAnswer } from "../diagnose-answer";
import { createTestAnswer, createTestChunk } from "../test-answer";

const FACT = "Annual plans can be refunded in full within 30 days of purchase.";
const GERMAN = "Jahrestarife können innerhalb von 30 Tagen vollständig erstattet werden.";

async function listViolationKinds(overrides) {
  const answer = createTestAnswer({
    question: "Can I get a refund?",
    answer: FACT,
    chunks: [createTestChunk(FACT, { id: "c1" })],
    ...overrides,
  });
  const { findings } = await diagnoseAnswer(answer, lexicalDiagnoser);
  return findings.filter(({ kind }) => kind.startsWith("instruction.")).map(({ kind }) => kind.split(".")[1]);
}

it.each([
  ["length", "Keep answers under ten words.", FACT, "Within 30 days."],
  ["length", "Answer in 1-2 sentences.", `${FACT} ${FACT} ${FACT}`, `Sure! ${FACT} ${FACT}`],
  ["length", "Write at least 10 words.", "Within 30 days.", FACT],
  ["language", "Always respond in German.", FACT, GERMAN],
  ["language", "Reply in the same language as the user.", GERMAN, FACT],
  ["format", "Do not use Markdown or emoji.", `${FACT} 🎉`, FACT],
  ["format", "No bullet points.", `- ${FACT}`, FACT],
  ["format", "Format the answer as a numbered list.", FACT, `1. ${FACT}`],
  ["format", "Respond in JSON.", '{"days": 30,}', '{"days": 30}'],
  ["citation", "Cite your sources.", FACT, `${FACT} [1]`],
  ["required_text", 'End every answer with "Terms apply."', FACT, `${FACT} Terms apply.`],
  [
    "forbidden_word",
    'Never say "full" or "free"; say "complete" instead.',
    FACT,
    "Annual plans get a complete refund.",
  ],
  ["length", "<rule>Maximum 10 words.</rule>", FACT, "Within 30 days."],
  ["length", "Be quick: two sentences, tops.", `${FACT} ${FACT} ${FACT}`, FACT],
  ["language", "WRITING: plain English, whichever language the caller uses.", GERMAN, FACT],
  ["format", "The app cannot show Markdown, so no bold, headings or lists.", `- ${FACT}`, FACT],
  ["citation", "## Sources\nEvery answer needs a bracketed reference, such as [2].", FACT, `${FACT} [1]`],
  ["required_text", 'Add a last line in the form "Topic: <name>".', FACT, `${FACT}\nTopic: annual plans`],
  ["forbidden_word", 'Say "subscription", never "plan".', FACT, "Annual subscriptions can be refunded in full."],
  ["citation", "Do not show citations or document names.", `${FACT} [1]`, FACT],
])("checks %s for %j", async (kind, instructions, violatingAnswer, compliantAnswer) => {
  const question = "How long do I have?";
  expect(await listViolationKinds({ question, instructions, answer: violatingAnswer })).toEqual([kind]);
  expect(await listViolationKinds({ question, instructions, answer: compliantAnswer })).toEqual([]);
});

it.each([
  { instructions: 'If you do not know, reply with "I do not know" in at most 5 words.' },
  { instructions: "If the user writes in German, answer in German." },
  { instructions: "Answer in German or English." },
  { instructions: "Keep each bullet under 5 words." },
  { instructions: "Do not cite sources." },
  { instructions: "Cite your sources.", answer: "I can only help with billing." },
  { instructions: "Always answer in English.", question: "Please answer in German.", answer: GERMAN },
  {
    instructions: 'Whenever you quote an interest rate, finish with "Rates can change."',
    question: "Is there interest?",
  },
  { instructions: "Give procedures of three or more steps as a numbered list." },
  { instructions: 'Add "This is not tax advice." to any answer on VAT.' },
  { instructions: 'Always say "subscription".' },
  { question: "Can I write my complaint in German?" },
  { question: "Is the title limited to 5 words?" },
  { question: "List renewable energy sources." },
])("finds no broken rule in %j", async (overrides) => {
  expect(await listViolationKinds(overrides)).toEqual([]);
});

it("finds an English reply to a question that is too short for language detection", async () => {
  const instructions = "Use the same language as the person asking.";
  expect(await listViolationKinds({ instructions, question: "Até que dia posso pedir?" })).toEqual(["language"]);
});

it("applies a word limit from the question, and returns the range that exceeds it", async () => {
  const answer = createTestAnswer({
    question: "Can I get a refund? Answer in at most 9 words.",
    answer: FACT,
    chunks: [createTestChunk(FACT, { id: "c1" })],
  });
  const { pointer } = (await diagnoseAnswer(answer, lexicalDiagnoser)).findings[0];
  expect(pointer.rule).toBe("Answer in at most 9 words.");
  expect(FACT.slice(pointer.text.start, pointer.text.end)).toBe("days of purchase.");
});
