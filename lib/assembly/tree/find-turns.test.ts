import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createSessionRoot, createTurn, getQuestion, getTurnSpanId } from "@/e2e/chat-session";
import { buildOtlpAttributes, decodeSpans, REFUNDS, buildSpan, formatSpanId } from "@/e2e/otlp";
import { assembleAnswers, assembleLocatedAnswers } from "../assemble-answers";

const TRACE_ID = "ab".repeat(16);
const MAIN_QUESTION = "Compare the refunds of my orders.";
const listQuestions = (spans) => assembleAnswers(decodeSpans(spans)).map(({ question }) => question);
const createTurns = (count) => Array.from({ length: count }, (_, index) => createTurn(TRACE_ID, index + 1));
const getQuestions = (count) => Array.from({ length: count }, (_, index) => getQuestion(index + 1));
const setSpanKind = (step, kind) => ({
  ...step,
  attributes: [...buildOtlpAttributes({ "openinference.span.kind": kind }), ...step.attributes.slice(1)],
});

const addContextHeader = (call) => JSON.parse(JSON.stringify(call).replace("from this context.", "from this context:"));

/** A model call directly under the root, at the time of turn `turn`. */
function createRootCall(turn, prompt, reply) {
  const [, , call] = createTurn(TRACE_ID, turn, { question: prompt, answer: reply });
  return { ...call, parentSpanId: formatSpanId(1) };
}

function createGreeting(turn, question = "Hi there") {
  const [wrapper, , call] = createTurn(TRACE_ID, turn, { question, answer: "Hello, how can I help?" });
  return [wrapper, { ...call, attributes: call.attributes.filter(({ key }) => !key.includes("input_messages.0")) }];
}

test.each([
  ["has not arrived", []],
  ["has no input", [createSessionRoot(TRACE_ID)]],
  ["has a label as its input", [createSessionRoot(TRACE_ID, "chat session")]],
  ["has the first question as its input", [createSessionRoot(TRACE_ID, getQuestion(1))]],
  ["has the last question as its input", [createSessionRoot(TRACE_ID, getQuestion(50))]],
])("a session whose root %s has an answer for each turn", (_, root) => {
  const answers = assembleAnswers(decodeSpans([...root, ...createTurns(50).flat()]));
  expect(answers).toMatchObject(getQuestions(50).map((question) => ({ question, answer: REFUNDS, complete: true })));
  expect(new Set(answers.map(({ id }) => id)).size).toBe(50);
});

test("a closing summary does not merge the turns", () => {
  const summary = createRootCall(4, `Summarize: ${getQuestions(3).join(REFUNDS)}`, "The user asked about refunds.");
  const spans = [createSessionRoot(TRACE_ID, getQuestion(1)), ...createTurns(3).flat(), summary];
  expect(listQuestions(spans)).toEqual(getQuestions(3));
});

test("a greeting and a failed turn are answers too", () => {
  const [wrapper, search] = createTurn(TRACE_ID, 3);
  const failed = [{ ...wrapper, attributes: wrapper.attributes.slice(0, 2) }, search].map((step) => ({
    ...step,
    status: { code: 2, message: "down" },
  }));
  const spans = [createSessionRoot(TRACE_ID, "Hi there"), ...createGreeting(1), ...createTurn(TRACE_ID, 2)];
  expect(listQuestions(spans)).toEqual(["Hi there", getQuestion(2)]);
  expect(listQuestions([...spans, ...failed])).toEqual(["Hi there", getQuestion(2), getQuestion(3)]);
});

test.each([
  ["search with a tool", ([wrapper, search, call]) => [wrapper, setSpanKind(search, "TOOL"), call]],
  ["have a span with no content", ([wrapper, ...steps]) => [{ ...wrapper, attributes: [] }, ...steps]],
  [
    "have their chunks only in the prompt",
    ([wrapper, , call]) => [{ ...wrapper, attributes: [] }, addContextHeader(call)],
  ],
  ["are only a model call", ([, , call]) => [{ ...addContextHeader(call), parentSpanId: formatSpanId(1) }]],
  ["have no span of their own", ([, ...steps]) => steps.map((step) => ({ ...step, parentSpanId: formatSpanId(1) }))],
  ["still wait for their own span", ([, ...steps]) => steps],
])("turns that %s are separate answers", (_, transform) => {
  const spans = [createSessionRoot(TRACE_ID, "chat session"), ...createTurns(3).flatMap(transform)];
  expect(listQuestions(spans)).toEqual(getQuestions(3));
});

const SUB_ANSWERS = ["Order 1001 is refunded within 14 days.", "Order 1002 is refunded within 30 days."];
const SUB_RUNS = SUB_ANSWERS.flatMap((answer, index) => createTurn(TRACE_ID, index + 2, { answer }));
const PLAN = createRootCall(1, MAIN_QUESTION, JSON.stringify([getQuestion(2), getQuestion(3)]));
const SYNTHESIS = createRootCall(4, `${SUB_ANSWERS.join("\n")}\n${MAIN_QUESTION}`, "The first is refunded sooner.");

test.each([
  ["sub-questions that a model wrote", [PLAN, ...SUB_RUNS]],
  ["sub-questions whose answers a model combines", [...SUB_RUNS, SYNTHESIS]],
  [
    "questions that a tool asks",
    [
      buildSpan(TRACE_ID, 2, { "openinference.span.kind": "TOOL" }),
      ...SUB_RUNS.map((step) =>
        step.parentSpanId === formatSpanId(1) ? { ...step, parentSpanId: formatSpanId(2) } : step,
      ),
    ],
  ],
  [
    "a retry with a rewritten question",
    [
      ...createTurn(TRACE_ID, 1, { question: MAIN_QUESTION }),
      createRootCall(2, MAIN_QUESTION, getQuestion(3)),
      ...createTurn(TRACE_ID, 3),
    ],
  ],
  ["a retry with the same question", [1, 2].flatMap((turn) => createTurn(TRACE_ID, turn, { question: MAIN_QUESTION }))],
])("%s are one answer", (_, spans) => {
  expect(listQuestions([createSessionRoot(TRACE_ID, MAIN_QUESTION), ...spans])).toEqual([MAIN_QUESTION]);
});

test("the hops of a search with no span around them are one answer", () => {
  const hops = [
    createTurn(TRACE_ID, 1, { question: MAIN_QUESTION, answer: `Next search: ${getQuestion(2)}` }),
    createTurn(TRACE_ID, 2),
  ].flatMap(([, ...steps]) => steps.map((step) => ({ ...step, parentSpanId: formatSpanId(1) })));
  expect(listQuestions([buildSpan(TRACE_ID, 1), ...hops])).toHaveLength(1);
});

test("a turn has its own spans and those that follow it, and shares the root", () => {
  const judge = createRootCall(2, "Is it polite?", "yes");
  const spans = [createSessionRoot(TRACE_ID), ...createTurn(TRACE_ID, 1), judge, ...createTurn(TRACE_ID, 3)];
  expect(assembleLocatedAnswers(decodeSpans(spans)).map(({ location }) => location)).toMatchObject([
    { spanIds: [...[1, 2, 3].map((step) => getTurnSpanId(1, step)), judge.spanId], sharedSpanIds: [formatSpanId(1)] },
    { spanIds: [1, 2, 3].map((step) => getTurnSpanId(3, step)), sharedSpanIds: [formatSpanId(1)] },
  ]);
});

test("the order of a session's spans does not matter", async () => {
  const spans = decodeSpans([createSessionRoot(TRACE_ID, "chat"), ...createGreeting(5), ...createTurns(4).flat()]);
  await fc.assert(
    fc.property(fc.shuffledSubarray(spans), (subset) => {
      expect(assembleLocatedAnswers(subset)).toEqual(
        assembleLocatedAnswers(spans.filter((step) => subset.includes(step))),
      );
    }),
    { seed: 1, numRuns: 100 },
  );
});
