import type protobuf from "protobufjs";
import * as z from "zod";
import { buildBatch, WrongSignalError, type OtlpBatch, type OtlpEnvelope, type OtlpSignal } from "./batch";
import { parseId } from "./ids";
import { ResourceMessage, ScopeMessage, SpanMessage } from "./messages";
import { scanSpan } from "./scan-protobuf";

const objectSchema = z.record(z.string(), z.unknown());
const itemsSchema = z.array(z.unknown()).nullish();
const scopesSchema = z
  .array(z.object({ scope: objectSchema.nullish(), spans: itemsSchema, logRecords: itemsSchema }))
  .nullish();
const resourcesSchema = z
  .array(z.object({ resource: objectSchema.nullish(), scopeSpans: scopesSchema, scopeLogs: scopesSchema }))
  .nullish();
const requestSchema = z.looseObject({ resourceSpans: resourcesSchema, resourceLogs: resourcesSchema });

const SIGNAL_KEYS = { traces: "resourceSpans", logs: "resourceLogs", metrics: "resourceMetrics" } as const;

/** JSON.parse would round these. Inside a string the quotes are escaped, so text never matches. */
const LONG_INTEGER = /("(?:intValue|startTimeUnixNano|endTimeUnixNano|timeUnixNano)"\s*:\s*)(-?\d{16,})(?=\s*[,}])/g;
const ESCAPED_SURROGATE = /\\ud[89a-f]/i;

export function encodeMessage(type: protobuf.Type, value: object | null | undefined): Buffer {
  const bytes = type.encode(type.fromObject(value ?? {})).finish();
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function toIdBytes(id: unknown, kind: "trace" | "span"): Buffer | undefined {
  const hex = typeof id === "string" && parseId(id, kind);
  return hex ? Buffer.from(hex, "hex") : undefined;
}

export function convertIdsToBytes(item: unknown): Record<string, unknown> {
  if (typeof item !== "object" || item === null) throw new Error("expected a JSON object");
  const { traceId, spanId, parentSpanId, links } = item as Record<string, unknown>;
  return {
    ...item,
    traceId: toIdBytes(traceId, "trace"),
    spanId: toIdBytes(spanId, "span"),
    parentSpanId: toIdBytes(parentSpanId, "span"),
    links: Array.isArray(links) ? links.map(convertIdsToBytes) : undefined,
  };
}

/** Throws if `body` is malformed or contains a signal other than `signal`. */
export function parseJsonEnvelope(body: Buffer, signal: OtlpSignal): OtlpEnvelope<unknown> {
  const text = new TextDecoder().decode(body).replace(LONG_INTEGER, '$1"$2"');
  const reviveWellFormed = (_: string, value: unknown): unknown =>
    typeof value === "string" ? value.toWellFormed() : value;
  const request = requestSchema.parse(
    JSON.parse(text || "{}", ESCAPED_SURROGATE.test(text) ? reviveWellFormed : undefined),
  );
  for (const [actualSignal, key] of Object.entries(SIGNAL_KEYS))
    if (actualSignal !== signal && key in request) throw new WrongSignalError(actualSignal as OtlpSignal);
  if ("resource_spans" in request || "resource_logs" in request)
    throw new Error("keys must be lowerCamelCase, such as resourceSpans");

  return (request.resourceSpans ?? request.resourceLogs ?? []).map(({ resource, scopeSpans, scopeLogs }) => ({
    resource: encodeMessage(ResourceMessage, resource),
    scopes: (scopeSpans ?? scopeLogs ?? []).map(({ scope, spans, logRecords }) => [
      encodeMessage(ScopeMessage, scope),
      spans ?? logRecords ?? [],
    ]),
  }));
}

/** Parses an OTLP JSON request. Its spans are re-encoded as protobuf, the only stored format. */
export function scanJson(body: Buffer): OtlpBatch {
  return buildBatch("spans", parseJsonEnvelope(body, "traces"), (span, scope) =>
    scanSpan(encodeMessage(SpanMessage, convertIdsToBytes(span)), scope),
  );
}
