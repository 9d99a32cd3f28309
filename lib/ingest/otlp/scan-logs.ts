import { buildBatch, type OtlpBatch, type RawSpan } from "./batch";
import { decodeLog } from "./decode";
import { LogMessage } from "./messages";
import { createResponseKey, createPlaceholderTraceId } from "./placeholder-ids";
import type { OtlpEncoding } from "./responses";
import { encodeMessage, parseJsonEnvelope, convertIdsToBytes } from "./scan-json";
import { parseProtobufEnvelope } from "./scan-protobuf";

/**
 * Returns undefined for a record that is not a GenAI event or evaluation, because other application logs are not
 * stored.
 */
function scanRecord(bytes: Buffer, scope: Buffer): RawSpan | undefined {
  const { name, traceId: recordTraceId, spanId, attributes } = decodeLog(bytes);
  if (!name.startsWith("gen_ai.")) return undefined;
  const responseId = name === "gen_ai.evaluation.result" && attributes["gen_ai.response.id"];
  const traceId =
    recordTraceId ??
    (responseId && typeof responseId === "string" && createPlaceholderTraceId(createResponseKey(responseId)));
  if (!traceId)
    throw new Error(
      "a GenAI event has no trace id; emit it inside a span, or set gen_ai.response.id on an evaluation event",
    );
  return { traceId, spanId: spanId ?? "", isRoot: false, bytes, scope, passages: [] };
}

export function scanJsonRecord(record: unknown, scope: Buffer): RawSpan | undefined {
  return scanRecord(encodeMessage(LogMessage, convertIdsToBytes(record)), scope);
}

/** Parses an `ExportLogsServiceRequest`, which has the same nesting as a trace export request. */
export function scanLogs(body: Buffer, encoding: OtlpEncoding): OtlpBatch {
  return encoding === "json"
    ? buildBatch("logs", parseJsonEnvelope(body, "logs"), scanJsonRecord)
    : buildBatch("logs", parseProtobufEnvelope(body, "logs"), scanRecord);
}
