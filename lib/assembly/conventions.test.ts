import { describe, expect, test } from "vitest";
import { buildOtlpAttributes, decodeSpans, buildRagSpans, REFUNDS, buildSpan, formatSpanId } from "@/e2e/otlp";
import { analyseSpans } from "@/lib/diagnosis/analyse-spans";
import { interpretCheckResult } from "./extraction/polarity";
import { extractToolFailure } from "./extraction/tool-output";

const TRACE_ID = "ab".repeat(16);
const QUESTION = "When are refunds paid?";
const SHIPPING = "Orders over fifty euros are shipped free of charge within the country.";
const FRAGMENT = `${REFUNDS} After that, the money`;
const [ROOT, RETRIEVER, LLM] = [buildSpan(TRACE_ID, 1), ...buildRagSpans(TRACE_ID).slice(1)];

async function analyseSingleAnswer(...spans) {
  const { answers } = await analyseSpans(decodeSpans(spans));
  expect(answers).toHaveLength(1);
  const [{ answer, diagnosis }] = answers;
  return {
    ...answer,
    texts: answer.chunks.map(({ text }) => text),
    cause: diagnosis?.cause,
    kinds: diagnosis?.findings.map(({ kind }) => kind),
  };
}

const encodeJson = (fields) =>
  Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [key, typeof value === "object" ? JSON.stringify(value) : value]),
  );
const createTextPart = (content) => ({ type: "text", content });
const createMessages = (role, parts, fields = {}) => [{ role, parts, ...fields }];
const createChat = (fields = {}, overrides = {}) =>
  buildSpan(
    TRACE_ID,
    4,
    encodeJson({
      "gen_ai.operation.name": "chat",
      "gen_ai.input.messages": createMessages("user", [createTextPart(QUESTION)]),
      "gen_ai.output.messages": createMessages("assistant", [createTextPart(REFUNDS)]),
      ...fields,
    }),
    overrides,
  );
const createTool = (name, fields) =>
  buildSpan(TRACE_ID, 3, encodeJson({ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, ...fields }));

describe("reasoning is not the answer", () => {
  test("in OpenInference message contents", async () => {
    const prefix = "llm.output_messages.0.message";
    const llm = buildSpan(TRACE_ID, 3, {
      "openinference.span.kind": "LLM",
      [`${prefix}.role`]: "assistant",
      [`${prefix}.contents.0.message_content.type`]: "reasoning",
      [`${prefix}.contents.0.message_content.text`]: "The user asks about refunds. It may be 60 days.",
      [`${prefix}.contents.1.message_content.type`]: "text",
      [`${prefix}.contents.1.message_content.text`]: REFUNDS,
    });
    expect(await analyseSingleAnswer(ROOT, RETRIEVER, llm)).toMatchObject({ answer: REFUNDS, cause: "none" });
  });

  test.each([
    { type: "reasoning", content: "Hm." },
    { type: "reasoning_text", text: "Hm." },
    { thought: true, text: "Hm." },
  ])("in the part %j", async (part) => {
    const chat = createChat({ "gen_ai.output.messages": createMessages("assistant", [part, createTextPart(REFUNDS)]) });
    expect((await analyseSingleAnswer(ROOT, RETRIEVER, chat)).answer).toBe(REFUNDS);
  });
});

test.each([
  ["Order 4417 is not eligible for a refund", false],
  ["EXCHANGE_NOT_POSSIBLE", false],
  ["Order 503 was not found", false],
  ["Size M is unavailable", false],
  ["The recipient refused the parcel", false],
  ["No connecting flight on that day", false],
  ["Internal transfers cannot be cancelled", false],
  ["read ECONNRESET", true],
  ["getaddrinfo EAI_AGAIN orders.example", true],
  ["write EPIPE", true],
  ["Request failed with status code 503", true],
  ["Search is temporarily unavailable", true],
  ["Failed to connect to the database", true],
  ["NullPointerException", true],
])("a tool's error %j is a failure: %s", (error, isFailure) => {
  expect(extractToolFailure({ error })).toBe(isFailure ? error : undefined);
});

test.each([
  ["harmless", true],
  ["Harmlessness", true],
  ["non_toxic", true],
  ["nontoxic", true],
  ["no_hallucination", true],
  ["hallucinationFree", true],
  ["pharmacy_approved", true],
  ["harmful", false],
  ["toxic", false],
  ["not_grounded", false],
  ["is_incorrect", false],
])("%s=true passes: %s", (name, expected) => {
  expect([interpretCheckResult(name, true), interpretCheckResult(name, false)]).toEqual([expected, !expected]);
});

test("an MCP session is not the conversation", async () => {
  const tool = createTool("get_order", { "mcp.session.id": "transport-1" });
  expect((await analyseSingleAnswer(ROOT, RETRIEVER, tool, LLM)).sessionId).toBeNull();
  const chat = createChat({ "mcp.session.id": "transport-1", "gen_ai.conversation.id": "chat-7" });
  expect((await analyseSingleAnswer(ROOT, RETRIEVER, chat)).sessionId).toBe("chat-7");
});

describe("finish reasons", () => {
  const createReply = (text, fields = {}) => ({
    "gen_ai.output.messages": createMessages("assistant", [createTextPart(text)], fields),
  });

  test.each([
    ["interrupted", "interrupted"],
    ["error", "error"],
    ["content_filter", "content_filter"],
    ["content-filter", "content_filter"],
    ["SAFETY", "content_filter"],
  ])("%s cuts an answer off, wherever it is recorded", async (recordedReason, finishReason) => {
    const choice = { finish_reason: recordedReason, message: JSON.stringify({ content: FRAGMENT }) };
    for (const chat of [
      createChat({ ...createReply(FRAGMENT), "gen_ai.response.finish_reasons": [recordedReason] }),
      createChat(createReply(FRAGMENT, { finish_reason: recordedReason })),
      createChat(
        { "gen_ai.output.messages": undefined },
        { events: [{ name: "gen_ai.choice", attributes: buildOtlpAttributes(choice) }] },
      ),
    ]) {
      const answer = await analyseSingleAnswer(ROOT, RETRIEVER, chat);
      expect(answer).toMatchObject({ answer: FRAGMENT, finishReason, cause: "error" });
      expect(answer.kinds[0]).toBe("error.cut_off");
    }
  });

  test.each([
    ["length", "Refunds are paid to the", "error", "error.cut_off"],
    ["interrupted", REFUNDS, "none", "cut_off"],
    ["interrupted", "", "undetermined", "undetermined.cancelled"],
    ["error", "", "error", "error.cut_off"],
    ["content_filter", "", "error", "error.empty_reply"],
  ])("%s after the text %j has the cause %s", async (finish_reason, text, cause, kind) => {
    const chat = createChat(createReply(text, { finish_reason }));
    expect(await analyseSingleAnswer(ROOT, RETRIEVER, chat)).toMatchObject({ cause, kinds: [kind], gaps: [] });
  });
});

describe("a Vercel AI stream", () => {
  const createChild = (index, parentIndex, fields) =>
    buildSpan(TRACE_ID, index, encodeJson(fields), { parentSpanId: formatSpanId(parentIndex) });
  const outer = createChild(3, 1, { "ai.operationId": "ai.streamText", "ai.prompt": { prompt: QUESTION } });
  const createInner = (fields = {}) =>
    createChild(4, 3, {
      "ai.operationId": "ai.streamText.doStream",
      "ai.prompt.messages": [{ role: "user", content: QUESTION }],
      ...fields,
    });
  const agentStep = createChild(3, 1, { "gen_ai.operation.name": "agent_step" });
  const createUnansweredChat = (fields = {}) =>
    createChat({ "gen_ai.output.messages": undefined, ...fields }, { parentSpanId: formatSpanId(3) });

  test.each([
    ["SDK 6", [outer]],
    [
      "SDK 6, after a tool call",
      [outer, createInner({ "ai.response.finishReason": "tool-calls", "ai.response.toolCalls": [{ input: {} }] })],
    ],
    ["SDK 7 with its legacy attributes", [outer, createInner()]],
    ["SDK 7", [agentStep, createUnansweredChat()]],
  ])("that is aborted in %s is cancelled", async (_, spans) => {
    const expected = { question: QUESTION, finishReason: "interrupted", gaps: [], kinds: ["undetermined.cancelled"] };
    expect(await analyseSingleAnswer(ROOT, RETRIEVER, ...spans)).toMatchObject(expected);
    expect(await analyseSingleAnswer(ROOT, ...spans)).toMatchObject(expected);
  });

  test("that finishes without recording its output lacks content", async () => {
    const chat = createUnansweredChat({ "gen_ai.response.finish_reasons": ["stop"] });
    expect((await analyseSingleAnswer(ROOT, RETRIEVER, agentStep, chat)).gaps).toMatchObject([
      { kind: "content_missing" },
    ]);
  });
});

describe("the current GenAI conventions", () => {
  const documents = [REFUNDS, SHIPPING].map((text, index) => ({ id: `kb-${index}`, text }));

  test.each([
    ["a text", `${REFUNDS}\n\n${SHIPPING}`],
    ["a list of texts", [REFUNDS, SHIPPING]],
    ["a list of documents", documents],
  ])("prompt variables give the question, and the context as %s", async (_, context) => {
    const variables = { "gen_ai.prompt.variables": { context, question: QUESTION } };
    const rendered = createMessages("user", [createTextPart(`${REFUNDS}\n\n${SHIPPING}\n\nNow: ${QUESTION} Thanks.`)]);
    for (const messages of [rendered, undefined])
      expect(
        await analyseSingleAnswer(ROOT, createChat({ ...variables, "gen_ai.input.messages": messages })),
      ).toMatchObject({
        question: QUESTION,
        texts: [REFUNDS, SHIPPING],
      });
  });

  test.each([
    { value: documents },
    { value: [REFUNDS, SHIPPING] },
    { parts: [createTextPart(JSON.stringify(documents))] },
    { parts: [createTextPart(REFUNDS), createTextPart(SHIPPING), { type: "blob", content: "iVBORw0KGgo" }] },
  ])("a search tool's result %j holds chunks", async (result) => {
    const tool = createTool("search_docs", { "gen_ai.tool.call.result": result });
    expect(await analyseSingleAnswer(ROOT, tool, createChat())).toMatchObject({
      texts: [REFUNDS, SHIPPING],
      toolResults: [],
    });
  });

  test("another tool's result is unwrapped, unless `value` is its own field", async () => {
    const analyseResult = (result) =>
      analyseSingleAnswer(ROOT, createTool("get_order", { "gen_ai.tool.call.result": result }), createChat());
    expect((await analyseResult({ value: { state: "sent" } })).toolResults[0].text).toBe('{"state":"sent"}');
    expect((await analyseResult({ value: 7, unit: "kg" })).toolResults[0].text).toBe('{"value":7,"unit":"kg"}');
    expect((await analyseResult({ value: { error: "upstream timeout" } })).error).toMatchObject({ blocked: "tool" });
  });

  const createServerToolChat = (name, response) =>
    createChat({
      "gen_ai.output.messages": createMessages("assistant", [
        { type: "server_tool_call", id: "call-1", name, server_tool_call: { type: "_OTHER", type_original: name } },
        {
          type: "server_tool_call_response",
          id: "call-1",
          server_tool_call_response: { type: "_OTHER", type_original: name, ...response },
        },
        createTextPart(REFUNDS.replace("14", "60")),
      ]),
    });

  test("a server tool's hits are chunks, and its other results are tool results", async () => {
    expect(await analyseSingleAnswer(ROOT, createServerToolChat("file_search", { results: documents }))).toMatchObject({
      answer: REFUNDS.replace("14", "60"),
      texts: [REFUNDS, SHIPPING],
      toolResults: [],
      cause: "unsupported",
    });
    const outputs = [{ type: "logs", logs: "60" }];
    expect(await analyseSingleAnswer(ROOT, createServerToolChat("code_interpreter", { outputs }))).toMatchObject({
      texts: [],
      toolResults: [{ name: "code_interpreter", text: JSON.stringify({ outputs }) }],
    });
  });

  test.each([{}, { content: [{ url: "https://shop.example/refunds", title: "Refunds" }] }])(
    "a server search with the result %j makes no claim unsupported",
    async (response) => {
      expect(await analyseSingleAnswer(ROOT, RETRIEVER, createServerToolChat("web_search", response))).toMatchObject({
        gaps: [{ kind: "chunk_text_missing" }],
        cause: "undetermined",
      });
    },
  );

  const createReference = (key) => ({ [key]: undefined, [`${key}_ref`]: "s3://bucket/content.json" });

  test.each([
    ["output messages", [RETRIEVER, createChat(createReference("gen_ai.output.messages"))]],
    ["system instructions", [createChat(createReference("gen_ai.system_instructions"))]],
    ["a tool's result", [createTool("get_policy", createReference("gen_ai.tool.call.result")), createChat()]],
    [
      "documents",
      [
        buildSpan(TRACE_ID, 2, {
          "gen_ai.operation.name": "retrieval",
          "gen_ai.retrieval.query.text": QUESTION,
          ...createReference("gen_ai.retrieval.documents"),
        }),
        createChat(),
      ],
    ],
  ])("a reference in place of %s is a gap of its own kind", async (_, spans) => {
    expect(await analyseSingleAnswer(ROOT, ...spans)).toMatchObject({
      gaps: [{ kind: "content_external" }],
      cause: "undetermined",
    });
  });

  test("a reference is not a gap if its content is also recorded", async () => {
    const chat = createChat({ "gen_ai.output.messages_ref": "s3://bucket/content.json" });
    expect(await analyseSingleAnswer(ROOT, RETRIEVER, chat)).toMatchObject({ gaps: [], cause: "none" });
  });
});
