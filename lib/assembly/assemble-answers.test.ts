import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildOtlpAttributes, decodeSpans, buildRagSpans, REFUNDS, buildSpan, formatSpanId } from "@/e2e/otlp";
import { buildSpanViews } from "@/lib/pipeline/views/span-views";
import { assembleAnswers } from "./assemble-answers";

const TRACE_ID = "ab".repeat(16);
const [ROOT, SEARCH, GENERATION] = buildRagSpans(TRACE_ID);
const assembleFromOtlp = (spans) => assembleAnswers(decodeSpans(spans));
const createRetrieverSpan = (fields) => buildSpan(TRACE_ID, 2, { "openinference.span.kind": "RETRIEVER", ...fields });
const DOCUMENT = { id: "refunds", content: REFUNDS, score: 0.5 };

test.each([
  [
    "flattened keys",
    Object.fromEntries(
      Object.entries(DOCUMENT).map(([key, value]) => [`retrieval.documents.4.document.${key}`, value]),
    ),
  ],
  ["a JSON string", { "retrieval.documents": JSON.stringify([DOCUMENT]) }],
  ["a JSON string encoded twice", { "retrieval.documents": JSON.stringify(JSON.stringify([DOCUMENT])) }],
  [
    "an array of JSON strings",
    { "retrieval.documents": { arrayValue: { values: [{ stringValue: JSON.stringify(DOCUMENT) }] } } },
  ],
  [
    "an array of maps",
    { "retrieval.documents": { arrayValue: { values: [{ kvlistValue: { values: buildOtlpAttributes(DOCUMENT) } }] } } },
  ],
])("reads documents sent as %s", (_, fields) => {
  expect(assembleFromOtlp([ROOT, createRetrieverSpan(fields), GENERATION])).toMatchObject([
    { chunks: [{ id: "refunds", text: REFUNDS, score: 0.5, inPrompt: true }], gaps: [] },
  ]);
});

test("empty, unreadable and unrecorded retrieval are three states", () => {
  const [root, , generation] = buildRagSpans(TRACE_ID, { chunks: [] });
  const [empty] = assembleFromOtlp([root, createRetrieverSpan({ "retrieval.documents": "[]" }), generation]);
  const [unreadable] = assembleFromOtlp([root, createRetrieverSpan({ "retrieval.documents": "<Hits>" }), generation]);
  const [unrecorded] = assembleFromOtlp([root, generation]);
  expect(empty).toMatchObject({ retrieval: "recorded", chunks: [], gaps: [] });
  expect(unreadable).toMatchObject({ retrieval: "unrecorded", gaps: [{ kind: "documents_unreadable" }] });
  expect(unrecorded).toMatchObject({ retrieval: "unrecorded", gaps: [] });
});

test("a reranker that keeps nothing drops every candidate", () => {
  const rerank = buildSpan(TRACE_ID, 3, {
    "openinference.span.kind": "RERANKER",
    "reranker.input_documents.0.document.content": REFUNDS,
  });
  expect(assembleFromOtlp([ROOT, SEARCH, rerank])).toMatchObject([{ chunks: [], dropped: [{ droppedBy: "rerank" }] }]);
});

test("reads the GenAI conventions", () => {
  const createMessage = (role, content) => ({ role, parts: [{ type: "text", content }] });
  const search = buildSpan(TRACE_ID, 2, {
    "gen_ai.operation.name": "retrieval",
    "gen_ai.retrieval.documents": JSON.stringify([DOCUMENT]),
  });
  const chat = buildSpan(TRACE_ID, 3, {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "writer-small",
    "gen_ai.system_instructions": JSON.stringify([{ type: "text", content: `Be brief.\n${REFUNDS}` }]),
    "gen_ai.input.messages": JSON.stringify([
      createMessage("user", "Hi"),
      createMessage("assistant", "Hello"),
      createMessage("user", "When?"),
    ]),
    "gen_ai.output.messages": JSON.stringify([createMessage("assistant", "Within 14 days.")]),
  });
  expect(assembleFromOtlp([buildSpan(TRACE_ID, 1), search, chat])).toMatchObject([
    {
      question: "When?",
      answer: "Within 14 days.",
      history: [{ text: "Hi" }, { text: "Hello" }],
      instructions: "Be brief.",
      model: "writer-small",
      chunks: [{ id: "refunds" }],
    },
  ]);
});

test.each([
  ["no root", [SEARCH, GENERATION], 2],
  ["a middle span missing", [ROOT, SEARCH, { ...GENERATION, parentSpanId: formatSpanId(9) }], 1],
  ["a parent id of zeros", [{ ...ROOT, parentSpanId: formatSpanId(0) }, SEARCH, GENERATION], 0],
  ["a cycle", [{ ...ROOT, parentSpanId: GENERATION.spanId }, SEARCH, GENERATION], 1],
  ["a span that is its own parent", [ROOT, SEARCH, { ...GENERATION, parentSpanId: GENERATION.spanId }], 1],
])("a trace with %s is still one answer, and shows its orphans", (_, spans, orphanCount) => {
  const answers = assembleFromOtlp(spans);
  expect(answers).toMatchObject([{ question: "When are refunds paid?", answer: REFUNDS, chunks: [{ text: REFUNDS }] }]);
  expect(buildSpanViews(decodeSpans(spans), answers[0]).filter(({ orphan }) => orphan)).toHaveLength(orphanCount);
});

test("a chain of 20,000 spans does not overflow the stack", () => {
  const chain = Array.from({ length: 20_000 }, (_, i) =>
    buildSpan(TRACE_ID, i + 4, {}, { parentSpanId: formatSpanId(i ? i + 3 : 1) }),
  );
  expect(assembleFromOtlp([ROOT, SEARCH, GENERATION, ...chain])).toMatchObject([{ answer: REFUNDS }]);
});

test("the result is independent of span order and duplicates, even with repeated ids under different parents", async () => {
  const variants = [
    ...buildRagSpans(TRACE_ID),
    ...buildRagSpans(TRACE_ID, { question: "And returns?", answer: "No." }),
  ];
  const anySpan = fc
    .tuple(fc.constantFrom(...variants), fc.integer({ min: 1, max: 5 }), fc.nat(5))
    .map(([base, id, parent]) => ({ ...base, spanId: formatSpanId(id), parentSpanId: formatSpanId(parent) }));
  const sets = fc
    .array(anySpan, { minLength: 1, maxLength: 8 })
    .chain((spans) =>
      fc.tuple(fc.constant(spans), fc.shuffledSubarray([...spans, ...spans], { minLength: spans.length * 2 })),
    );
  await fc.assert(
    fc.property(sets, ([spans, shuffled]) => {
      expect(assembleFromOtlp(shuffled)).toEqual(assembleFromOtlp(spans));
    }),
    { seed: 1, numRuns: 500 },
  );
});
