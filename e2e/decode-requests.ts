import type { OtlpBatch } from "@/lib/ingest/otlp/batch";
import { decodeLog, decodeResource, decodeSpan } from "@/lib/ingest/otlp/decode";
import { joinLogs } from "@/lib/ingest/otlp/join-logs";
import { scanJson } from "@/lib/ingest/otlp/scan-json";
import { scanLogs } from "@/lib/ingest/otlp/scan-logs";

function decodeBatch<T>({ groups }: OtlpBatch, decode: (raw, resource) => T) {
  return groups.flatMap(({ resource, spans }) => spans.map((raw) => decode(raw, decodeResource(resource))));
}

/** The spans of an OTLP JSON request, with its log records as their events, as the server would load them. */
export function decodeJsonRequest(json: string) {
  const { resourceSpans, resourceLogs = [] } = JSON.parse(json);
  const spans = decodeBatch(scanJson(Buffer.from(JSON.stringify({ resourceSpans }))), decodeSpan);
  const logs = scanLogs(Buffer.from(JSON.stringify({ resourceLogs })), "json");
  joinLogs(spans, [decodeBatch(logs, ({ bytes }, resource) => ({ ...decodeLog(bytes), resource }))]);
  return spans;
}
