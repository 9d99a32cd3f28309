import { deflateSync, gzipSync, zstdCompressSync } from "node:zlib";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { InMemorySpanExporter, TracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace";
import { describe, expect, test } from "vitest";
import { ExportResponse, RpcStatus } from "../lib/ingest/otlp/messages";
import {
  encodeJsonExport,
  encodeProtobufExport,
  generateTraceId,
  postOtlp,
  buildRagSpans,
  REFUNDS,
  sendSpans,
  buildSpan,
  formatSpanId,
} from "./otlp";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const readResponseBytes = async (response: Response) => new Uint8Array(await response.arrayBuffer());
const fetchSpanJson = (answerId: string, n: number) => server.get(`/answers/${answerId}/spans/${formatSpanId(n)}`);

describe.each([
  ["OTLP", server.otlpUrl],
  ["UI", server.url],
])("the %s port", (_, url) => {
  test.each([
    ["protobuf", "none", ProtobufExporter],
    ["protobuf", "gzip", ProtobufExporter],
    ["JSON", "none", JsonExporter],
    ["JSON", "gzip", JsonExporter],
  ])("accepts %s with compression %s from the real exporter", async (_, compression, Exporter) => {
    const memoryExporter = new InMemorySpanExporter();
    const tracer = new TracerProvider({
      spanProcessors: [new SimpleSpanProcessor({ exporter: memoryExporter })],
    }).getTracer("shop");
    const attributes = { "input.value": "Wie spät ist es? 🕰", "output.value": "Es ist zwölf Uhr." };
    const sentSpan = tracer.startSpan("ask", { attributes });
    sentSpan.end();
    const exporter = new Exporter({ url: `${url}/v1/traces`, compression });
    expect(await new Promise((resolve) => exporter.export(memoryExporter.getFinishedSpans(), resolve))).toEqual({
      code: 0,
    });
    await exporter.shutdown();
    expect((await server.getAnswerByTraceId(sentSpan.spanContext().traceId)).question).toBe(attributes["input.value"]);
  });

  test("replies in the request's encoding, errors included", async () => {
    const successResponse = await postOtlp(url, encodeProtobufExport(buildRagSpans(generateTraceId())));
    expect([successResponse.status, successResponse.headers.get("content-type")]).toEqual([
      200,
      "application/x-protobuf",
    ]);
    expect(await readResponseBytes(successResponse)).toHaveLength(0);

    const errorResponse = await postOtlp(url, Buffer.from([10, 200, 1, 2]));
    expect([errorResponse.status, errorResponse.headers.get("content-type")]).toEqual([400, "application/x-protobuf"]);
    expect(RpcStatus.decode(await readResponseBytes(errorResponse)).message).toMatch(/extends past the end/);

    const json = await postOtlp(url, "{}", { "content-type": "application/json; charset=utf-8" });
    expect([json.status, await json.json()]).toEqual([200, {}]);
    const jsonErrorResponse = await postOtlp(url, '{"resourceSpans": 3}');
    expect([jsonErrorResponse.status, (await jsonErrorResponse.json()).message]).toEqual([
      400,
      expect.stringMatching(/resourceSpans/),
    ]);
  });

  test.each([
    ["gzip", gzipSync],
    ["zstd", zstdCompressSync],
    ["deflate", deflateSync],
    ["zlib", deflateSync],
  ])("accepts %s, rejects a truncated body, and limits the decompressed size", async (encoding, compress) => {
    const [traceId, headers] = [generateTraceId(), { "content-encoding": encoding }];
    const body = compress(encodeProtobufExport(buildRagSpans(traceId)));
    expect((await postOtlp(url, body.subarray(0, -20), headers)).status).toBe(400);
    expect((await postOtlp(url, body, headers)).status).toBe(200);
    expect((await server.getAnswerByTraceId(traceId)).answer).toBe(REFUNDS);

    const response = await postOtlp(url, compress(Buffer.alloc(65 * 2 ** 20), { level: 1 }), headers);
    expect(response.status).toBe(413);
    expect(RpcStatus.decode(await readResponseBytes(response)).message).toMatch(/64 MiB after decompression/);
  });
});

test("hex and base64 ids name one trace, for spans, feedback and search alike", async () => {
  const traceId = generateTraceId();
  const hexToBase64 = (hex?: string) => hex && Buffer.from(hex, "hex").toString("base64");
  const [root, retrieverSpan, llmSpan] = buildRagSpans(traceId);
  await sendSpans(server, [
    { ...root, traceId: traceId.toUpperCase() },
    {
      ...retrieverSpan,
      traceId: hexToBase64(traceId),
      spanId: hexToBase64(retrieverSpan.spanId),
      parentSpanId: hexToBase64(retrieverSpan.parentSpanId),
    },
    llmSpan,
  ]);
  await server.post("/api/v1/feedback", { traceId: hexToBase64(traceId), rating: "down" });
  expect(await server.getAnswerByTraceId(hexToBase64(traceId)!)).toMatchObject({
    traceId,
    chunks: [{ text: REFUNDS }],
    feedback: [{ rating: "down" }],
  });
  const searchResult = await server.get(`/api/v1/answers?q=00-${traceId.toUpperCase()}-${formatSpanId(1)}-01`);
  expect(searchResult.items).toMatchObject([{ traceId }]);
});

test("64-bit integers stay exact, as strings and as numbers", async () => {
  const traceId = generateTraceId();
  const root = { big: { intValue: "9007199254740993" }, bare: { intValue: "BARE" }, small: { intValue: "7" } };
  const [first, ...rest] = buildRagSpans(traceId, { root });
  const body = encodeJsonExport([{ ...first, startTimeUnixNano: "START" }, ...rest])
    .replace('"BARE"', "-9223372036854775807")
    .replace('"START"', "1790000000000000123");
  expect((await postOtlp(server.otlpUrl, body)).status).toBe(200);
  expect(await fetchSpanJson((await server.getAnswerByTraceId(traceId)).id, 1)).toMatchObject({
    startTimeUnixNano: "1790000000000000123",
    attributes: { big: "9007199254740993", bare: "-9223372036854775807", small: 7 },
  });
});

test("one invalid span does not reject the rest of its batch", async () => {
  const [jsonTraceId, protobufTraceId] = [generateTraceId(), generateTraceId()];
  const json = await postOtlp(
    server.otlpUrl,
    encodeJsonExport([buildSpan("nonsense", 1), null, ...buildRagSpans(jsonTraceId)]),
  );
  expect((await json.json()).partialSuccess).toEqual({
    rejectedSpans: "2",
    errorMessage: expect.stringMatching(/trace id/),
  });

  const protobufResponse = await postOtlp(
    server.otlpUrl,
    encodeProtobufExport(buildRagSpans(protobufTraceId), [Buffer.from([10, 99, 1])]),
  );
  expect(ExportResponse.decode(await readResponseBytes(protobufResponse)).toJSON().partialSuccess.rejectedSpans).toBe(
    "1",
  );
  for (const traceId of [jsonTraceId, protobufTraceId])
    expect((await server.getAnswerByTraceId(traceId)).answer).toBe(REFUNDS);
});

test("NUL, lone surrogates and invalid UTF-8 each become one replacement character, and claim offsets stay valid", async () => {
  const [jsonTraceId, protobufTraceId] = [generateTraceId(), generateTraceId()];
  await sendSpans(server, buildRagSpans(jsonTraceId, { answer: `Hi\0\uD800! ${REFUNDS}` }));
  const bytes = encodeProtobufExport(buildRagSpans(protobufTraceId, { answer: `Hi\0§! ${REFUNDS}` }));
  await postOtlp(server.otlpUrl, Buffer.from(bytes.toString("latin1").replaceAll("\xC2\xA7!", "\xFF!!"), "latin1"));
  for (const traceId of [jsonTraceId, protobufTraceId]) {
    const { answer, diagnosis } = await server.getAnswerByTraceId(traceId);
    expect(answer).toMatch(/^Hi\uFFFD\uFFFD!/);
    const { start, end, verdict } = diagnosis.claims.at(-1);
    expect([answer.slice(start, end), verdict]).toEqual([REFUNDS, "supported"]);
  }
});

test("replays and concurrent writes to one trace change no count", async () => {
  const statusBefore = await server.waitUntilIdle();
  const spans = buildRagSpans(generateTraceId());
  await Promise.all([...spans, ...spans, ...spans].map((duplicateSpan) => sendSpans(server, [duplicateSpan])));
  await server.waitUntilIdle();
  await postOtlp(server.otlpUrl, encodeProtobufExport([...spans, ...spans]));
  expect(await server.waitUntilIdle()).toMatchObject({
    spans: statusBefore.spans + 3,
    answers: statusBefore.answers + 1,
  });
});

test("a request with more traces than SQLite's parameter limit is stored completely", async () => {
  const statusBefore = await server.waitUntilIdle();
  await sendSpans(
    server,
    Array.from({ length: 33_000 }, () => buildSpan(generateTraceId(), 1)),
  );
  expect(await server.get("/api/v1/status")).toMatchObject({ spans: statusBefore.spans + 33_000 });
});
