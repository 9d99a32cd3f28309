import type { Attributes, Span } from "@/lib/ingest/otlp/span";
import type { Score } from "@/lib/ingest/scores/score";
import { toLogRecord } from "@/lib/ingest/scores/score-batch";
import { toDecodedSpans, type RowTrace } from "./row-trace";

const STATUS_ERROR = 2;
const SCOPE = { name: "ragcause" };

function toKeyValueList(attributes: Attributes): object[] {
  return Object.entries(attributes).map(([key, value]) => {
    const type = typeof value === "number" ? "doubleValue" : typeof value === "boolean" ? "boolValue" : "stringValue";
    return { key, value: { [type]: value } };
  });
}

/** Encodes spans with scalar attributes as one `resourceSpans` item of OTLP JSON. */
export function encodeSpans(spans: Span[], resource: Attributes): object {
  const items = spans.map(
    ({ traceId, spanId, parentId, name, start, end, failed, statusMessage, attributes, events }) => ({
      traceId,
      spanId,
      parentSpanId: parentId ?? undefined,
      name,
      startTimeUnixNano: String(start),
      endTimeUnixNano: String(end),
      attributes: toKeyValueList(attributes),
      status: failed ? { code: STATUS_ERROR, message: statusMessage } : undefined,
      events: events.length
        ? events.map((event) => ({
            name: event.name,
            timeUnixNano: String(event.time),
            attributes: toKeyValueList(event.attributes),
          }))
        : undefined,
    }),
  );
  return { resource: { attributes: toKeyValueList(resource) }, scopeSpans: [{ scope: SCOPE, spans: items }] };
}

/** Encodes scores as one `resourceLogs` item of OTLP JSON. */
export function encodeScores(scores: Score[], resource: Attributes): object {
  const logRecords = scores.map(toLogRecord);
  return { resource: { attributes: toKeyValueList(resource) }, scopeLogs: [{ scope: SCOPE, logRecords }] };
}

/** A row's trace as one `resourceSpans` item of OTLP JSON. */
export function toResourceSpans(trace: RowTrace): object {
  return encodeSpans(toDecodedSpans(trace), trace.resource);
}
