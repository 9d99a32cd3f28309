import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { RpcStatus } from "../lib/ingest/otlp/messages";
import { callGrpc, TRACE_EXPORT_METHOD } from "./grpc";
import {
  buildOtlpAttributes,
  encodeJsonExport,
  encodeProtobufExport,
  generateTraceId,
  buildRagSpans,
  REFUNDS,
  sendSpans,
  buildSpan,
  formatSpanId,
} from "./otlp";
import { CLI_PATH } from "./server";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const postBody = (url: string, body: string | Buffer) => {
  const contentType = typeof body === "string" ? "application/json" : "application/x-protobuf";
  return fetch(url, { method: "POST", headers: { "content-type": contentType }, body });
};
const encodeLogExport = (logRecords: object[]) => JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });

test.each([false, true])(
  "gRPC is accepted with gzip %s, and an invalid message gets INVALID_ARGUMENT",
  async (gzip) => {
    const traceId = generateTraceId();
    await callGrpc(server.grpcUrl, TRACE_EXPORT_METHOD, encodeProtobufExport(buildRagSpans(traceId)), { gzip });
    expect((await server.getAnswerByTraceId(traceId)).answer).toBe(REFUNDS);
    expect((await server.get("/api/v1/intake?project=shop")).accepted).toMatchObject({ transport: "grpc", spans: 3 });
    await expect(
      callGrpc(server.grpcUrl, TRACE_EXPORT_METHOD, Buffer.from([10, 200, 1]), { gzip }),
    ).rejects.toMatchObject({
      code: 3,
      details: expect.stringMatching(/Cannot decode .* OTLP traces/),
    });
  },
);

test("both HTTP ports accept the vendors' paths, and discard metrics", async () => {
  for (const url of [server.url, server.otlpUrl]) {
    for (const route of ["/api/public/otel/v1/traces", "/otel/v1/traces"]) {
      const traceId = generateTraceId();
      await postBody(url + route, encodeJsonExport(buildRagSpans(traceId)));
      expect((await server.getAnswerByTraceId(traceId)).answer).toBe(REFUNDS);
    }
    expect((await postBody(`${url}/v1/metrics`, '{"resourceMetrics":[{}]}')).status).toBe(200);
  }
});

test("a wrong path or signal is named, recorded without the body, and stores no span", async () => {
  const { spans } = await server.waitUntilIdle();
  const capturedLogs = readFileSync(path.join(import.meta.dirname, "captures/otel-openai-log-events/001-logs.pb"));
  const protobufResponse = await postBody(`${server.otlpUrl}/v1/traces`, capturedLogs);
  expect(RpcStatus.decode(new Uint8Array(await protobufResponse.arrayBuffer())).message).toBe(
    "The request body contains logs. Send them to /v1/logs.",
  );
  await postBody(`${server.otlpUrl}/v1/logs`, encodeProtobufExport(buildRagSpans(generateTraceId())));
  await postBody(`${server.otlpUrl}/v1/traces`, '{"resourceMetrics":[]}');
  await postBody(`${server.otlpUrl}/v1/traces`, "my secret");
  for (const url of [server.url, server.otlpUrl]) await postBody(`${url}/v1/traces/v1/traces`, "{}");

  const { rejected } = await server.get("/api/v1/intake");
  expect(rejected.slice(0, 4)).toMatchObject([
    { status: 404, path: "/v1/traces/v1/traces", count: 2, reason: expect.stringMatching(/traces to \/v1\/traces/) },
    { status: 400, reason: "Cannot decode the request body as OTLP traces in json." },
    { status: 400, reason: "The request body contains metrics. Send them to /v1/metrics." },
    { status: 400, reason: "The request body contains traces. Send them to /v1/traces." },
  ]);
  expect((await server.waitUntilIdle()).spans).toBe(spans);
});

test("log records in JSON join their span, count as no span, and other logs are not kept", async () => {
  const traceId = generateTraceId();
  const buildLogRecord = (eventName: string, body: object) => ({
    traceId,
    spanId: formatSpanId(1),
    eventName,
    body: { kvlistValue: { values: buildOtlpAttributes(body) } },
  });
  const statusBefore = await server.waitUntilIdle();
  const response = await postBody(
    `${server.url}/v1/logs`,
    encodeLogExport([
      buildLogRecord("gen_ai.user.message", { content: "When?" }),
      buildLogRecord("gen_ai.choice", { message: '{"content":"Within 14 days."}' }),
      buildLogRecord("audit", { content: "card 4242" }),
      { eventName: "gen_ai.choice" },
    ]),
  );
  expect((await response.json()).partialSuccess.rejectedLogRecords).toBe("1");
  await sendSpans(server, [buildSpan(traceId, 1, { "gen_ai.operation.name": "chat" })]);
  const answer = await server.getAnswerByTraceId(traceId);
  expect(answer).toMatchObject({ question: "When?", answer: "Within 14 days." });
  expect((await server.get(`/answers/${answer.id}/spans/${formatSpanId(1)}`)).events).toHaveLength(2);
  expect((await server.waitUntilIdle()).spans).toBe(statusBefore.spans + 1);
});

test("megabytes of embeddings on a retriever lose nothing", async () => {
  const traceId = generateTraceId();
  const [root, retrieverSpan, llmSpan] = buildRagSpans(traceId);
  const vector = JSON.stringify(Array(1_000_000).fill(0.125));
  retrieverSpan.attributes.push(...buildOtlpAttributes({ "embedding.embeddings.0.embedding.vector": vector }));
  await callGrpc(server.grpcUrl, TRACE_EXPORT_METHOD, encodeProtobufExport([root, retrieverSpan, llmSpan]));
  expect(await server.getAnswerByTraceId(traceId)).toMatchObject({ chunks: [{ text: REFUNDS }], gaps: [] });
});

test("text cut at the SDK's limit keeps its ids, is marked, and makes no claim unsupported", async () => {
  const traceId = generateTraceId();
  const chunks = ["Returns are free. ", "Refunds take time. "].map((text) => text.repeat(20).slice(0, 256));
  const ids = { "retrieval.documents.0.document.id": "returns", "retrieval.documents.1.document.id": "refunds" };
  const [root, retrieverSpan] = buildRagSpans(traceId, { chunks });
  retrieverSpan.attributes.push(...buildOtlpAttributes(ids));
  await sendSpans(server, [root, retrieverSpan]);
  const { diagnosis, ...answer } = await server.getAnswerByTraceId(traceId);
  expect(answer).toMatchObject({ chunks: [{ id: "returns" }, { id: "refunds" }], gaps: [{ kind: "text_cut" }] });
  expect(diagnosis.claims.map(({ verdict }) => verdict)).toEqual(["unchecked"]);
});

test("attributes dropped at the SDK's cap mark the evidence incomplete and name the setting", async () => {
  const traceId = generateTraceId();
  const [root] = buildRagSpans(traceId);
  const fields = {
    "openinference.span.kind": "RETRIEVER",
    "retrieval.documents.10.document.content": "Gift cards never expire.",
    "retrieval.documents.9.document.content": "Orders ship on weekdays.",
  };
  await sendSpans(server, [root, buildSpan(traceId, 2, fields, { droppedAttributesCount: 36 })]);
  const { diagnosis, ...answer } = await server.getAnswerByTraceId(traceId);
  expect(answer).toMatchObject({
    chunks: [{ text: "Orders ship on weekdays." }, { text: "Gift cards never expire." }],
    gaps: [{ kind: "attributes_dropped" }],
    cause: "undetermined",
  });
  expect(JSON.stringify(diagnosis)).toMatch(/OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT/);
});

test("a gRPC port that is in use gives one line that names the option", () => {
  const { port } = new URL(server.grpcUrl);
  const args = [
    "serve",
    "--data",
    path.join(server.data, "second"),
    "--port",
    "0",
    "--otlp-port",
    "0",
    "--grpc-port",
    port,
  ];
  const { status, stderr } = spawnSync(process.execPath, [CLI_PATH, ...args], { encoding: "utf8" });
  expect([status, stderr]).toEqual([2, `ragcause: Port ${port} is in use. Choose another with --grpc-port.\n`]);
});
