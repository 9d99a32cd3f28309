import { randomBytes } from "node:crypto";
import protobuf from "protobufjs";
import { decodeResource, decodeSpan } from "../lib/ingest/otlp/decode";
import { scanJson } from "../lib/ingest/otlp/scan-json";
import type { TestServer } from "./server";

export const REFUNDS = "Refunds are paid to the original card within 14 days of the return arriving at our warehouse.";

export const generateTraceId = () => randomBytes(16).toString("hex");
export const formatSpanId = (spanNumber: number) => spanNumber.toString(16).padStart(16, "0");

export function buildOtlpAttributes(fields: Record<string, unknown>) {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({
      key,
      value:
        typeof value === "string" ? { stringValue: value } : typeof value === "number" ? { doubleValue: value } : value,
    }));
}

/**
 * Builds span `spanNumber` of a trace in OTLP JSON. Span 1 is the root and lasts one second; the others are its
 * sequential children.
 */
export function buildSpan(
  traceId: string,
  spanNumber: number,
  fields: Record<string, unknown> = {},
  overrides: object = {},
) {
  const toUnixNano = (ms: number) => String(1_790_000_000_000_000_000n + BigInt(ms) * 1_000_000n);
  return {
    traceId,
    spanId: formatSpanId(spanNumber),
    parentSpanId: spanNumber > 1 ? formatSpanId(1) : undefined,
    name: `step ${spanNumber}`,
    startTimeUnixNano: toUnixNano(spanNumber > 1 ? spanNumber * 10 : 0),
    endTimeUnixNano: toUnixNano(spanNumber > 1 ? spanNumber * 10 + 5 : 1000),
    attributes: buildOtlpAttributes(fields),
    ...overrides,
  };
}

/** The root, the retriever and the model call of one answer. */
export function buildRagSpans(
  traceId: string,
  { question = "When are refunds paid?", answer = REFUNDS, chunks = [REFUNDS], root = {} } = {},
) {
  const documents = chunks.map((text, i) => [`retrieval.documents.${i}.document.content`, text]);
  return [
    buildSpan(traceId, 1, {
      "openinference.span.kind": "CHAIN",
      "input.value": question,
      "output.value": answer,
      ...root,
    }),
    buildSpan(traceId, 2, {
      "openinference.span.kind": "RETRIEVER",
      "input.value": question,
      ...Object.fromEntries(documents),
    }),
    buildSpan(traceId, 3, {
      "openinference.span.kind": "LLM",
      "llm.model_name": "writer-small",
      "llm.input_messages.0.message.role": "system",
      "llm.input_messages.0.message.content": `Answer from this context.\n\n${chunks.join("\n\n")}`,
      "llm.input_messages.1.message.role": "user",
      "llm.input_messages.1.message.content": question,
      "llm.output_messages.0.message.role": "assistant",
      "llm.output_messages.0.message.content": answer,
    }),
  ];
}

export function encodeJsonExport(spans: unknown[], resource: Record<string, unknown> = {}) {
  const resourceAttributes = buildOtlpAttributes({ "service.name": "shop", ...resource });
  return JSON.stringify({ resourceSpans: [{ resource: { attributes: resourceAttributes }, scopeSpans: [{ spans }] }] });
}

/** The spans as the server decodes them. */
export function decodeSpans(spans: unknown[], resource: Record<string, unknown> = {}) {
  const group = scanJson(Buffer.from(encodeJsonExport(spans, resource))).groups[0]!;
  return group.spans.map((raw) => decodeSpan(raw, decodeResource(group.resource)));
}

/** Encodes `spans` as a protobuf export request, followed by the already encoded spans in `raw`. */
export function encodeProtobufExport(spans: unknown[], raw: Uint8Array[] = []) {
  const group = scanJson(Buffer.from(encodeJsonExport(spans))).groups[0]!;
  const writer = protobuf.Writer.create().uint32(10).fork().uint32(10).bytes(group.resource).uint32(18).fork();
  for (const bytes of [...group.spans.map((item) => item.bytes), ...raw]) writer.uint32(18).bytes(bytes);
  return Buffer.from(writer.ldelim().ldelim().finish());
}

export function postOtlp(url: string, body: string | Uint8Array<ArrayBuffer>, headers: Record<string, string> = {}) {
  const contentType = typeof body === "string" ? "application/json" : "application/x-protobuf";
  return fetch(`${url}/v1/traces`, { method: "POST", headers: { "content-type": contentType, ...headers }, body });
}

export async function sendSpans(server: TestServer, spans: unknown[], resource: Record<string, unknown> = {}) {
  const response = await postOtlp(server.otlpUrl, encodeJsonExport(spans, resource));
  if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
}
