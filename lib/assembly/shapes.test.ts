import * as fc from "fast-check";
import { expect, test } from "vitest";
import { encodeJsonExport, buildSpan, formatSpanId } from "@/e2e/otlp";
import { decodeResource, decodeSpan } from "@/lib/ingest/otlp/decode";
import { scanJson } from "@/lib/ingest/otlp/scan-json";
import { assembleAnswers } from "./assemble-answers";

const A = "Brakes need bleeding every twelve months, with mineral oil.";
const B = "The battery charges fully in five hours at room temperature.";
const C = "The frame has a warranty of ten years from the day of sale.";
const QUESTION = "How often do I bleed the brakes?";
const ANSWER = "Bleed them every twelve months, and use only mineral oil.";

const encodeValue = (value) => (typeof value === "string" || value === undefined ? value : JSON.stringify(value));
const createStep = (type, name, input, output, parent = 1) => ({ type, name, input, output, parent });
const createModelCall = (system, user, reply, parent = 1) =>
  createStep(
    "generation",
    "chat",
    [
      { role: "system", content: system },
      { role: "user", content: user },
    ],
    reply,
    parent,
  );
const createAnswerCall = (...chunks) => createModelCall(`Be kind.\n${chunks.join("\n")}`, QUESTION, ANSWER);
const createDocuments = (...texts) => texts.map((body) => ({ id: body.slice(4, 9), text: body }));

/** Assembles the answer of consecutive `steps` under a root span with no content. */
function assembleSteps(...steps) {
  const spans = [{}, ...steps].map(({ type, name = "POST", input, output, parent, fields, status }, i) => {
    const content = {
      "langfuse.observation.type": type,
      "langfuse.observation.input": encodeValue(input),
      "langfuse.observation.output": encodeValue(output),
    };
    return buildSpan(
      "ab".repeat(16),
      i + 1,
      { ...content, ...fields },
      { name, status, parentSpanId: parent && formatSpanId(parent) },
    );
  });
  const [group] = scanJson(Buffer.from(encodeJsonExport(spans))).groups;
  const [answer = { chunks: [], stages: [] }] = assembleAnswers(
    group.spans.map((raw) => decodeSpan(raw, decodeResource(group.resource))),
  );
  return {
    ...answer,
    texts: answer.chunks.map((chunk) => chunk.text),
    kinds: answer.stages.map(({ kind }) => kind).join(),
  };
}

test.each([
  ["bare texts", [A, B]],
  [
    "Pinecone matches",
    { matches: [A, B].map((body, i) => ({ id: `m${i}`, score: 0.5, values: [], metadata: { text: body } })) },
  ],
  ["Chroma columns", { ids: [["a", "b"]], documents: [[A, B]], distances: [[0.1, 0.2]] }],
  ["Qdrant points", { points: [A, B].map((body, id) => ({ id, score: 1, payload: { page_content: body } })) }],
  [
    "hits with a column of their own",
    { hits: { hits: [A, B].map((para) => ({ _id: "x", _score: 2, _source: { para } })) } },
  ],
  ["rows as tuples", [A, B].map((body, i) => [`kb-${i}`, body, 0.4])],
  ["pairs of document and score", [A, B].map((body) => [{ page_content: body }, 0.3])],
  [
    "printed Python objects",
    `[Document(metadata={'page': 1}, page_content='${A}'), Document(metadata={}, page_content='${B}')]`,
  ],
  ["an MCP result", { content: [{ type: "text", text: JSON.stringify(createDocuments(A, B)) }] }],
  ["one joined text", `${A}\n\n---\n\n${B}`],
])("a tool of any name that returns %s is a retrieval", (_, output) => {
  expect(
    assembleSteps(createStep("tool", "handbook", { topic: "brakes" }, output), createAnswerCall(A, B)),
  ).toMatchObject({
    texts: [A, B],
    toolResults: [],
  });
});

test.each([
  ["a record", { order: 7, status: "shipped", items: [{ id: "bell", count: 1 }] }],
  ["a sentence", "Order 7 left the warehouse on Monday and arrives on Friday."],
])("a tool that returns %s is not a retrieval", (_, output) => {
  expect(assembleSteps(createStep("tool", "order", {}, output), createAnswerCall())).toMatchObject({
    texts: [],
    toolResults: [{ name: "order" }],
  });
});

test.each([
  ["a header", "Be kind.", `Context:\n${A}\n\n${B}\n\nQuestion: ${QUESTION}\nAnswer:`],
  ["a header on the same line", "Be kind.", `Question: ${QUESTION} \nContext: ${A}\n\n${B} \nAnswer:`],
  [
    "rules",
    "Be kind.",
    `Context information is below.\n-----\n${A}\n\n${B}\n-----\nGiven the context, answer.\nQuery: ${QUESTION}`,
  ],
  [
    "tags",
    `<documents><document index="1"><source>a.md</source><document_content>${A}</document_content></document><document index="2">${B}</document></documents>`,
    QUESTION,
  ],
  [
    "tags of the team's own",
    "Be kind.",
    `<manual>\n<page ref="a">${A}</page>\n<page ref="b">${B}</page>\n</manual>\n\n${QUESTION}`,
  ],
  [
    "numbered sources",
    "Rules:\n1. Be kind.\n2. Be brief.",
    `Source 1 (Brakes):\n${A}\n\nSource 2 (Battery):\n${B}\n\nUsing only the above, help.\n\n${QUESTION}`,
  ],
  ["ids in brackets", `Be kind.\n\n[kb-1] ${A}\n[kb-2] ${B}\n\nAlways cite the id.`, QUESTION],
  ["a list", `Use these excerpts:\n- ${A}\n- ${B}\n\nIf you do not know the answer, say so.`, QUESTION],
  ["JSON", `Search results:\n${JSON.stringify(createDocuments(A, B))}`, QUESTION],
  ["a preamble", `Use the following pieces of context to answer. If you don't know, say so.\n\n${A}\n\n${B}`, QUESTION],
])("chunks that are only in the prompt are found by %s", (_, system, user) => {
  expect(assembleSteps(createModelCall(system, user, ANSWER))).toMatchObject({
    question: QUESTION,
    texts: [A, B],
    retrieval: "recorded",
  });
});

test.each([
  "You work for a bike shop. You have no documents for this:\n\nChat in a friendly way about bikes.",
  "Rules for using sources:\n- Never quote more than a line.\n- Always name the page.",
  "[Role]\nYou are the assistant of a bike shop.\n[Tone]\nWarm, and never in a hurry.",
])("instructions are not chunks: %s", (system) => {
  expect(assembleSteps(createModelCall(system, QUESTION, ANSWER))).toMatchObject({
    texts: [],
    retrieval: "unrecorded",
  });
});

test("a fusion reorders chunks and drops none, and a rerank may return only indexes into its input", () => {
  const searches = [
    createStep("span", "lexical", QUESTION, createDocuments(A, B)),
    createStep("span", "dense", QUESTION, createDocuments(C, B)),
  ];
  const fusion = createStep("span", "blend", [createDocuments(A, B), createDocuments(C, B)], createDocuments(B, A, C));
  expect(assembleSteps(...searches, fusion, createAnswerCall(B, A, C))).toMatchObject({
    texts: [B, A, C],
    dropped: [],
    kinds: "retrieve,retrieve,retrieve,generate",
  });
  const rerank = createStep("span", "cross", [QUESTION, [B, A, C]], { results: [{ index: 1, relevance_score: 0.9 }] });
  expect(assembleSteps(...searches, fusion, rerank, createAnswerCall(A))).toMatchObject({
    chunks: [{ text: A, retrieved: 2, reranked: 1, score: 0.9 }],
    dropped: [{ droppedBy: "rerank" }, { droppedBy: "rerank" }],
  });
});

test("a router, a rewrite, a judge and a title call are distinguished from the answering call without step names", () => {
  const rewrite = "How often should hydraulic brakes be bled?";
  expect(
    assembleSteps(
      createModelCall("Pick a desk.", "and the brakes", { desk: "workshop", confidence: 1 }),
      createModelCall("Make it stand alone.", "and the brakes", rewrite),
      createStep("retriever", "index", rewrite, createDocuments(A)),
      createModelCall(A, rewrite, { markdown: ANSWER, why: "The only page that was given says so, in as many words." }),
      createModelCall("Is it backed?", `${A}\n${ANSWER}`, { faithful: false }),
      createModelCall("Name this chat.", "and the brakes", "Care of the brakes"),
    ),
  ).toMatchObject({
    question: "and the brakes",
    query: rewrite,
    route: "workshop",
    answer: ANSWER,
    kinds: "route,rewrite,retrieve,generate,reflect",
    signals: [{ name: "faithful", passed: false, stage: "reflect" }],
  });
});

test("CRAG grades are assigned to their chunks, and only the checks of the last draft are signals", () => {
  const draft = "Bleed them whenever you like, with any fluid that you have.";
  const createCheck = (reply, verdict) => ({
    ...createModelCall("Say yes if it is grounded in the facts.", reply, { binary_score: verdict }),
    name: "hallucination_grader",
  });
  expect(
    assembleSteps(
      createStep("retriever", "index", QUESTION, createDocuments(A, B)),
      createModelCall("Is it of use?", A, "Yes, it is about brakes."),
      createModelCall("Is it of use?", B, "[Irrelevant]"),
      createModelCall(A, QUESTION, draft),
      createCheck(draft, "no"),
      createAnswerCall(A),
      createCheck(ANSWER, "yes"),
    ),
  ).toMatchObject({
    answer: ANSWER,
    chunks: [{ text: A, grade: "yes" }],
    dropped: [{ text: B, grade: "irrelevant", droppedBy: "grade" }],
    signals: [{ name: "hallucination_grader", value: "yes", passed: true }],
  });
});

test.each([
  [
    "Anthropic",
    {
      model: "m",
      role: "assistant",
      content: [{ type: "text", text: ANSWER }],
      stop_reason: "max_tokens",
      usage: { input_tokens: 9, output_tokens: 2 },
    },
  ],
  [
    "Gemini",
    {
      model: "m",
      candidates: [{ content: { role: "model", parts: [{ text: ANSWER }] }, finishReason: "MAX_TOKENS" }],
      usage_metadata: { prompt_token_count: 9, candidates_token_count: 2 },
    },
  ],
])("reads %s's own response", (_, response) => {
  expect(
    assembleSteps(
      createStep(
        "generation",
        "call",
        { system: "Be kind.", messages: [{ role: "user", content: QUESTION }] },
        response,
      ),
    ),
  ).toMatchObject({
    question: QUESTION,
    answer: ANSWER,
    instructions: "Be kind.",
    model: "m",
    finishReason: "length",
    tokens: { input: 9, output: 2 },
  });
});

test("spans of no convention are read by their attributes' names", () => {
  const turn = { parent: 1, fields: { "app.question": QUESTION, "app.answer": ANSWER } };
  expect(assembleSteps(turn, { parent: 2, fields: { "app.chunks": encodeValue([A, B]) } })).toMatchObject({
    question: QUESTION,
    answer: ANSWER,
    texts: [A, B],
  });
});

test("assembly returns strings and never throws, for any JSON in the steps", async () => {
  const key = fc.constantFrom(
    "text",
    "role",
    "content",
    "documents",
    "messages",
    "index",
    "score",
    "ids",
    "answer",
    "type",
    "kwargs",
  );
  const leaf = fc.constantFrom(A, B, QUESTION, "user", "yes", "text", "", "[{'a'", 0, 1, true, null);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3 }),
    ),
  }));
  const type = fc.constantFrom("span", "generation", "retriever", "tool", "evaluator");
  const anyStep = fc.tuple(
    type,
    fc.constantFrom("x", "rerank", "route", "grade"),
    value,
    value,
    fc.integer({ min: 1, max: 3 }),
  );
  await fc.assert(
    fc.property(fc.array(anyStep, { maxLength: 5 }), (steps) => {
      const { question, answer, texts } = assembleSteps(...steps.map((fields) => createStep(...fields)));
      expect([question ?? "", answer ?? "", ...texts].filter((item) => typeof item !== "string")).toEqual([]);
    }),
    { seed: 1, numRuns: 400 },
  );
});

const markFailed = (baseStep) => ({ ...baseStep, output: undefined, status: { code: 2, message: "down" } });
const searchStep = createStep("retriever", "search", QUESTION, createDocuments(A, B));
const orderStep = createStep("tool", "get_order", { id: 7 }, { state: "sent" });

test.each([
  ["a search", [markFailed(searchStep), createAnswerCall()], "search"],
  ["a search that was tried again", [markFailed(searchStep), searchStep, createAnswerCall(A, B)], null],
  ["one of two searches", [markFailed({ ...searchStep, name: "web" }), searchStep, createAnswerCall(A, B)], null],
  [
    "a tool, before a chore that also fails",
    [searchStep, markFailed(orderStep), createAnswerCall(A, B), markFailed(createStep("span", "save"))],
    "tool",
  ],
  ["a tool that was tried again", [searchStep, markFailed(orderStep), orderStep, createAnswerCall(A, B)], null],
  ["the answering call", [searchStep, markFailed(createAnswerCall(A, B))], "model"],
])("a failure of %s sets the blocked stage", (_, steps, blocked) => {
  expect(assembleSteps(...steps).error).toMatchObject({ message: "down", blocked });
});

test("an empty reply differs from one that was not recorded", () => {
  const createCallWithoutReply = (outputTokenCount) => ({
    ...createModelCall("Be kind.", QUESTION),
    fields: {
      "gen_ai.operation.name": "chat",
      "gen_ai.usage.input_tokens": 9,
      "gen_ai.usage.output_tokens": outputTokenCount,
    },
  });
  expect(assembleSteps(searchStep, createCallWithoutReply(0))).toMatchObject({ answer: "", gaps: [] });
  expect(assembleSteps(searchStep, createModelCall("Be kind.", QUESTION, "")).answer).toBe("");
  expect(assembleSteps(searchStep, createCallWithoutReply(20))).toMatchObject({
    answer: null,
    gaps: [{ kind: "content_missing" }],
  });
});

test("a span of no convention that is named for reranking and lists known chunks has reranked", () => {
  const createListSpan = (name, ...texts) => ({
    name,
    parent: 1,
    fields: { "app.documents": JSON.stringify(createDocuments(...texts)) },
  });
  expect(
    assembleSteps(createListSpan("vector_search", A, B, C), createListSpan("rerank", C, A), createAnswerCall(C, A)),
  ).toMatchObject({
    texts: [C, A],
    dropped: [{ text: B, droppedBy: "rerank" }],
    kinds: "retrieve,rerank,generate",
  });
});

test.each([
  [{ error: "upstream timeout" }, "tool"],
  [{ isError: true, content: [{ type: "text", text: "401 Unauthorized" }] }, "tool"],
  [{ type: "tool", content: "Error: connection refused" }, "tool"],
  [{ error: "No such order" }, undefined],
])("a tool that returns %j has failed as %s", (output, blocked) => {
  const answer = assembleSteps(
    { ...orderStep, output },
    createModelCall("Be kind.", QUESTION, "I could not look that up."),
  );
  expect([answer.error?.blocked, answer.retrieval, answer.texts]).toEqual([blocked, "skipped", []]);
});

test("a chat summary is not the answer, even if the answering call has it as input and starts with a yes", () => {
  const summary = "The customer has a city bike, bought in May.";
  const answer = `Yes, you do. ${ANSWER}`;
  const steps = [
    createModelCall("Sum up.", "User: I have a bike", summary),
    createModelCall(`${summary}\n\nContext:\n[1] ${A}`, QUESTION, answer),
  ];
  expect(assembleSteps(...steps)).toMatchObject({ question: QUESTION, answer });
});
