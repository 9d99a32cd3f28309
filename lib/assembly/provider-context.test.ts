import { expect, test } from "vitest";
import { decodeJsonRequest } from "@/e2e/decode-requests";
import { encodeJsonExport, buildSpan } from "@/e2e/otlp";
import { assembleAnswers } from "./assemble-answers";

const A = "Brakes need bleeding every twelve months, with mineral oil.";
const B = "The battery charges fully in five hours at room temperature.";
const QUESTION = "How often do I bleed the brakes?";
const ANSWER = "Bleed them every twelve months.";

const assembleSpan = (attributes) =>
  assembleAnswers(decodeJsonRequest(encodeJsonExport([buildSpan("ab".repeat(16), 1, attributes)])))[0];
const assembleCall = (request, response) =>
  assembleSpan({
    "langfuse.observation.type": "generation",
    "langfuse.observation.input": JSON.stringify(request),
    "langfuse.observation.output": JSON.stringify(response),
  });
const buildRequest = (...blocks) => ({ messages: [{ role: "user", content: [...blocks, { text: QUESTION }] }] });
const buildDocumentRequest = (toBlock) => buildRequest(...[A, B].map(toBlock));
const REPLY = { role: "assistant", content: ANSWER };
const buildSearchResponse = (results) => ({ output: [{ type: "file_search_call", results }, REPLY] });
const buildGroundedResponse = (groundingChunks) => ({
  candidates: [{ content: { role: "model", parts: [{ text: ANSWER }] }, groundingMetadata: { groundingChunks } }],
});

test.each([
  ["Anthropic search results", (text) => ({ type: "search_result", source: "kb", content: [{ type: "text", text }] })],
  [
    "Anthropic custom content",
    (text) => ({ type: "document", source: { type: "content", content: [{ type: "text", text }] } }),
  ],
  ["Converse documents", (text) => ({ document: { name: "manual", source: { text } } })],
  ["Converse search results", (text) => ({ searchResult: { source: "kb", title: "Manual", content: [{ text }] } })],
])("reads %s in a request as declared chunks", (_, toBlock) => {
  expect(assembleCall(buildDocumentRequest(toBlock), REPLY)).toMatchObject({
    question: QUESTION,
    chunks: [{ text: A, inPrompt: true }, { text: B }],
    gaps: [],
    provenance: { chunks: "declared" },
  });
});

test("marks chunks as inferred when the provider lists only those that it cites", () => {
  const response = buildGroundedResponse([A, B].map((text) => ({ retrievedContext: { ragChunk: { text } } })));
  expect(assembleCall(buildRequest(), response)).toMatchObject({
    chunks: [{ text: A }, { text: B }],
    provenance: { chunks: "inferred" },
  });
});

test.each([
  ["a file search without results", buildRequest(), buildSearchResponse(null)],
  ["web grounding", buildRequest(), buildGroundedResponse([{ web: { uri: "https://example.com" } }])],
  ["a PDF", buildRequest({ type: "document", source: { type: "base64", data: "JVBERi0=" } }), REPLY],
])("reports a gap, and no empty retrieval, for %s", (_, request, response) => {
  expect(assembleCall(request, response)).toMatchObject({
    answer: ANSWER,
    retrieval: "unrecorded",
    gaps: [{ kind: "chunk_text_missing" }],
  });
});

test("reads an empty list of file search results as an empty retrieval", () => {
  expect(assembleCall(buildRequest(), buildSearchResponse([]))).toMatchObject({ retrieval: "recorded", chunks: [] });
});

test("joins the blocks of a cited Converse reply", () => {
  const content = [
    { text: "Bleed them " },
    { citationsContent: { content: [{ text: "every twelve months" }] } },
    { text: "." },
  ];
  expect(assembleCall(buildRequest(), { output: { message: { role: "assistant", content } } }).answer).toBe(ANSWER);
});

test("reads the result of Bedrock's Retrieve, with its ids and URIs", () => {
  const result = {
    content: { type: "TEXT", text: A },
    location: { s3Location: { uri: "s3://kb/brakes.md" } },
    metadata: { "x-amz-bedrock-kb-chunk-id": "c1" },
  };
  const { chunks } = assembleSpan({
    "langfuse.observation.type": "retriever",
    "langfuse.observation.output": JSON.stringify({ retrievalResults: [result] }),
  });
  expect(chunks).toMatchObject([{ id: "c1", text: A, metadata: { uri: "s3://kb/brakes.md" } }]);
});

test.each(["<elided>", "[REDACTED]", "redacted-by-litellm"])("reads %s as missing content", (content) => {
  expect(assembleCall(buildRequest(), { role: "assistant", content })).toMatchObject({
    answer: null,
    gaps: [{ kind: "content_missing" }],
  });
});
