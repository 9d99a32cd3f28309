import { stringify } from "csv-stringify/sync";
import { expect, test } from "vitest";
import { checkRows } from "@/lib/features/evals/check-rows";
import { createMemorySource } from "@/lib/ingest/files/source";
import { scanJson } from "@/lib/ingest/otlp/scan-json";
import { scanLogs } from "@/lib/ingest/otlp/scan-logs";
import { importFile } from "./import-file";
import { openCheckFile } from "./open-check-file";

const QUESTION = "How long can I borrow a cargo bike?";
const ANSWER = "Members may borrow a cargo bike for up to 10 days at a time.";
const CHUNKS = ["Members may borrow a cargo bike for up to 3 days at a time.", "Helmets are lent free of charge."];
const SYSTEM = `Answer from these passages.\n${CHUNKS.join("\n")}`;
const TRACE_ID = "0193b7a2-1c00-7000-8000-000000000001";
const getTime = (second) => `2026-12-05T10:00:0${second}.000Z`;

const toJsonLines = (records) => records.map((record) => JSON.stringify(record)).join("\n");
const toCsv = (records) => stringify(records, { header: true, columns: [...new Set(records.flatMap(Object.keys))] });
const toSnakeCase = (record) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key.replace(/[A-Z]/g, "_$&").toLowerCase(), value]));
const createSource = (content) =>
  createMemorySource("file", Buffer.from(typeof content === "string" ? content : JSON.stringify(content, null, 2)));
async function checkContent(content) {
  return await Array.fromAsync(checkRows("check", (await openCheckFile(createSource(content))).inputs, "imported"));
}

const documents = CHUNKS.map((text) => ({ page_content: text, metadata: { source: "loans.md" }, type: "Document" }));
const labels = { userId: "user-7", sessionId: "chat-3" };
const langfuseTrace = {
  id: TRACE_ID,
  projectId: "p",
  bookmarked: false,
  timestamp: getTime(0),
  input: { question: QUESTION },
  output: ANSWER,
  ...labels,
};
const langfuseScore = {
  id: "s",
  traceId: TRACE_ID,
  name: "user-feedback",
  value: 0,
  dataType: "BOOLEAN",
  stringValue: "False",
  source: "API",
  timestamp: getTime(9),
};
const langfuseObservations = [
  {
    id: "b",
    type: "GENERATION",
    name: "chat",
    startTime: getTime(1),
    endTime: getTime(3),
    model: "gpt-5",
    input: [
      { role: "system", content: SYSTEM },
      { role: "user", content: QUESTION },
    ],
    output: { role: "assistant", content: ANSWER },
  },
  {
    id: "a",
    type: "SPAN",
    name: "retrieval",
    startTime: getTime(0),
    endTime: getTime(1),
    input: QUESTION,
    output: documents,
  },
].map((observation) => ({ traceId: TRACE_ID, parentObservationId: null, ...observation }));
const enrichedObservations = langfuseObservations.map((observation) => ({ ...observation, ...labels }));

const createMessage = (type, content) => ({
  lc: 1,
  type: "constructor",
  id: ["langchain", "schema", "messages", type],
  kwargs: { content },
});
const rootRun = {
  id: TRACE_ID,
  trace_id: TRACE_ID,
  session_id: "the-project",
  run_type: "chain",
  name: "RunnableSequence",
  start_time: "2026-12-05T10:00:00",
  end_time: getTime(3),
  inputs: { input: QUESTION },
  outputs: { output: ANSWER },
  extra: { metadata: { user_id: "user-7", thread_id: "chat-3" } },
  feedback_stats: { user_score: { n: 1, avg: 0 } },
};
const childRuns = [
  {
    id: "0193b7a2-1c00-7000-8000-000000000002",
    run_type: "retriever",
    name: "VectorStoreRetriever",
    start_time: getTime(0),
    end_time: getTime(1),
    inputs: { query: QUESTION },
    outputs: { documents },
  },
  {
    id: "0193b7a2-1c00-7000-8000-000000000003",
    run_type: "llm",
    name: "ChatOpenAI",
    start_time: getTime(1),
    end_time: getTime(3),
    extra: { metadata: { ls_model_name: "gpt-5" } },
    inputs: { messages: [[createMessage("SystemMessage", SYSTEM), createMessage("HumanMessage", QUESTION)]] },
    outputs: { generations: [[{ text: ANSWER, message: createMessage("AIMessage", ANSWER) }]] },
  },
].map((run) => ({ trace_id: TRACE_ID, parent_run_id: TRACE_ID, ...run }));

const phoenixRows = [
  {
    span_kind: "CHAIN",
    start_time: getTime(0),
    end_time: getTime(3),
    "attributes.input.value": QUESTION,
    "attributes.output.value": ANSWER,
    "attributes.user.id": "user-7",
    "attributes.session": { id: "chat-3" },
    annotations: [{ name: "user feedback", annotator_kind: "HUMAN", result: { score: 0 } }],
  },
  {
    span_kind: "RETRIEVER",
    start_time: getTime(0),
    end_time: getTime(1),
    "attributes.retrieval.documents": CHUNKS.map((text) => ({
      "document.content": text,
      "document.metadata": { source: "loans.md" },
    })),
  },
  {
    span_kind: "LLM",
    start_time: Date.parse(getTime(1)),
    end_time: getTime(3),
    "attributes.llm.model_name": "gpt-5",
    "attributes.llm.input_messages": [
      { message: { role: "system", content: SYSTEM } },
      { message: { role: "user", content: QUESTION } },
    ],
    "attributes.llm.output_messages": [{ "message.role": "assistant", "message.content": ANSWER }],
  },
].map((row, index) => ({
  name: "step",
  "context.trace_id": "ab".repeat(16),
  "context.span_id": `${index + 1}`.repeat(16),
  parent_id: index ? "1".repeat(16) : null,
  ...row,
}));

test.each([
  ["a Langfuse trace from the API", { ...langfuseTrace, observations: langfuseObservations, scores: [langfuseScore] }],
  [
    "a Langfuse trace download",
    {
      trace: { ...langfuseTrace, scores: [langfuseScore] },
      observations: langfuseObservations.map((item) => ({ ...item, input: JSON.stringify(item.input) })),
    },
  ],
  [
    "Langfuse API pages",
    toJsonLines([...enrichedObservations, langfuseScore].map((item) => ({ data: [item], meta: {} }))),
  ],
  [
    "concatenated Langfuse blob storage files",
    toJsonLines([langfuseTrace, ...langfuseObservations, langfuseScore].map(toSnakeCase)),
  ],
  [
    "a Langfuse table as CSV",
    toCsv(enrichedObservations.map((item, index) => ({ ...item, "user-feedback": index ? null : [0] }))),
  ],
  ["LangSmith runs", toJsonLines([...childRuns, rootRun])],
  ["LangSmith runs as CSV", toCsv([...childRuns, rootRun])],
  ["nested LangSmith runs", { ...rootRun, child_runs: childRuns }],
  ["a Phoenix dataframe as JSON Lines", toJsonLines(phoenixRows)],
  ["a Phoenix dataframe as CSV", toCsv(phoenixRows)],
  ["Phoenix spans grouped by trace", [{ traceId: "ab".repeat(16), spans: phoenixRows }]],
])("%s is one answer with its time, user, session and vote", async (_, content) => {
  expect(await checkContent(content)).toMatchObject([
    {
      question: QUESTION,
      answer: ANSWER,
      chunks: CHUNKS.map((text) => ({ text, metadata: { source: "loans.md" } })),
      model: "gpt-5",
      time: expect.stringMatching(/^2026-12-05T10:00:00/),
      durationMs: 3000,
      ...labels,
      feedback: [{ rating: "down" }],
    },
  ]);
});

test("a Langfuse trace with no observations is an answer", async () => {
  expect(await checkContent(toCsv([langfuseTrace]))).toMatchObject([{ question: QUESTION, answer: ANSWER, ...labels }]);
});

test("a run with no valid start time is an error", async () => {
  await expect(checkContent({ ...rootRun, start_time: "soon" })).rejects.toThrow(/start_time: soon/);
});

test("a promptfoo output of tool calls is kept as JSON text", async () => {
  const result = { vars: { query: QUESTION }, success: true, response: { output: [{ functionCall: {} }] } };
  expect(await checkContent([result])).toMatchObject([{ answer: '[{"functionCall":{}}]' }]);
});

test("an import sends an export as OTLP that intake accepts", async () => {
  const batches = [];
  const postOtlp = async (route, json) =>
    batches.push(route === "/v1/logs" ? scanLogs(Buffer.from(json), "json") : scanJson(Buffer.from(json)));
  const imported = await importFile(createSource([rootRun, ...childRuns]), undefined, {
    postOtlp,
    recordTraces: async () => ({ recorded: 1 }),
  });
  expect(imported).toMatchObject({ projects: ["imported"], spans: 3, scores: 1 });
  expect(batches.flatMap(({ rejected }) => rejected)).toEqual([]);
  const traceIds = batches.flatMap(({ groups }) => groups.flatMap(({ spans }) => spans.map(({ traceId }) => traceId)));
  expect(traceIds).toEqual(Array(4).fill(TRACE_ID.replaceAll("-", "")));
});

const retrievalResults = CHUNKS.map((text) => ({
  content: { text },
  location: { s3Location: { uri: "s3://docs/a" } },
}));
test.each([
  [
    "Azure results with a target",
    {
      rows: [
        { "inputs.query": QUESTION, "inputs.response": "Old.", "outputs.response": ANSWER, "outputs.context": CHUNKS },
      ],
    },
  ],
  [
    "an Azure conversation",
    {
      rows: [
        {
          "inputs.conversation": {
            messages: [
              { role: "user", content: QUESTION },
              { role: "assistant", content: ANSWER, context: CHUNKS },
            ],
          },
        },
      ],
    },
  ],
  [
    "a Foundry output item",
    {
      data: [
        {
          datasource_item: {
            query: QUESTION,
            response: [{ role: "assistant", content: [{ type: "text", text: ANSWER }] }],
            context: CHUNKS,
          },
        },
      ],
    },
  ],
  [
    "Bedrock job output",
    {
      conversationTurns: [
        {
          inputRecord: { prompt: { content: [{ text: QUESTION }] } },
          output: { text: ANSWER, retrievedPassages: { retrievalResults } },
        },
      ],
    },
  ],
  [
    "promptfoo JSON Lines",
    toJsonLines([
      {
        vars: { question: QUESTION, answer: "3 days" },
        success: true,
        response: { output: { answer: ANSWER, context: CHUNKS } },
      },
    ]),
  ],
])("%s is read", async (_, content) => {
  expect(await checkContent(content)).toMatchObject([
    { question: QUESTION, answer: ANSWER, chunks: CHUNKS.map((text) => ({ text })) },
  ]);
});
