import { expect, test } from "vitest";
import { SpanMessage } from "../lib/ingest/otlp/messages";
import {
  encodeJsonExport,
  encodeProtobufExport,
  generateTraceId,
  postOtlp,
  buildRagSpans,
  sendSpans,
  buildSpan,
} from "./otlp";
import { sendHttpRequest } from "./auth-client";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const postSpans = async (spans: object[]) => (await postOtlp(server.otlpUrl, encodeJsonExport(spans))).json();

test("spans over the per-trace limit are rejected with the limit in the message, and the rest of the request is stored", async () => {
  const [fullTraceId, otherTraceId] = [generateTraceId(), generateTraceId()];
  const buildMinimalSpan = (n: number) => ({ traceId: fullTraceId, spanId: n.toString(16).padStart(16, "0") });
  await sendSpans(server, [buildMinimalSpan(1)]);
  const response = await postSpans([
    ...Array.from({ length: 20_000 }, (_, n) => buildMinimalSpan(n + 2)),
    ...buildRagSpans(otherTraceId),
  ]);
  expect(response.partialSuccess).toEqual({
    rejectedSpans: "20000",
    errorMessage: expect.stringContaining("limited to 20,000 spans"),
  });
  expect(await server.waitUntilIdle()).toMatchObject({ spans: 4, answers: 1 });
});

test("a value that is nested too deeply is rejected with the limit in the message", async () => {
  let nestedValue = {};
  for (let n = 0; n < 101; n++) nestedValue = { arrayValue: { values: [nestedValue] } };
  expect(
    (await postSpans([buildSpan(generateTraceId(), 1, { deep: nestedValue })])).partialSuccess.errorMessage,
  ).toMatch(/depth|nest/);
  const body = `{"question": "Why?", "metadata": {"a": ${"[".repeat(50_000)}${"]".repeat(50_000)}}}`;
  const response = await sendHttpRequest(server.url, "POST /api/v1/evals/cases?project=shop", {}, body);
  expect(response).toMatchObject({ status: 400, text: expect.stringContaining("nesting depth of 100") });
});

test("an attribute that is too long is rejected with the limit in the message", async () => {
  const oversizedSpan = SpanMessage.encode({
    attributes: [{ key: "photo", value: { bytesValue: Buffer.alloc(2 ** 25) } }],
  }).finish();
  const response = await postOtlp(server.otlpUrl, encodeProtobufExport([], [oversizedSpan]));
  expect(await response.text()).toContain("an attribute is limited to 32 MiB");
});

test("an answer with too many chunks can be read, and says why it has no cause", async () => {
  const traceId = generateTraceId();
  await sendSpans(server, buildRagSpans(traceId, { chunks: Array.from({ length: 2001 }, (_, n) => `Fact ${n}.`) }));
  const { chunks, diagnosis } = await server.getAnswerByTraceId(traceId);
  expect(chunks).toHaveLength(2001);
  expect(diagnosis).toMatchObject({ cause: "undetermined", reason: expect.stringContaining("2,000 chunks") });
});
