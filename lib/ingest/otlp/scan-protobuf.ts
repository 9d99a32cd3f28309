import protobuf from "protobufjs";
import {
  buildBatch,
  WrongSignalError,
  type OtlpBatch,
  type OtlpEnvelope,
  type RawSpan,
  type OtlpSignal,
} from "./batch";
import { ATTRIBUTE_TOO_LONG_MESSAGE, MAX_ATTRIBUTE_BYTES } from "./limits";

const EMPTY_BUFFER = Buffer.alloc(0);
const LENGTH_DELIMITED = 2;
const PASSAGE_KEY = Buffer.from(".document.content");
const MIN_PASSAGE_BYTES = 64;

/**
 * Calls `visit` with the byte range of each length-delimited field in `bytes[start, end)`, and skips the other fields.
 */
function forEachField(
  bytes: Buffer,
  start: number,
  end: number,
  visit: (field: number, start: number, end: number) => void,
): void {
  const reader = new protobuf.Reader(bytes);
  reader.pos = start;
  reader.len = end;
  while (reader.pos < end) {
    const tag = reader.uint32();
    if ((tag & 7) !== LENGTH_DELIMITED || tag < 8) {
      reader.skipType(tag & 7, 0, tag >>> 3);
      continue;
    }
    const length = reader.uint32();
    const from = reader.pos;
    if (length > end - from) throw new RangeError("a field extends past the end of its message");
    reader.pos += length;
    visit(tag >>> 3, from, reader.pos);
  }
}

/** The length-delimited fields 1 and 2 of a message: how OTLP nests both resources and scopes. */
function splitHeadAndItems(message: Buffer): [head: Buffer, items: Buffer[]] {
  let head: Buffer = EMPTY_BUFFER;
  const items: Buffer[] = [];
  forEachField(message, 0, message.length, (field, start, end) => {
    if (field === 1) head = message.subarray(start, end);
    else if (field === 2) items.push(message.subarray(start, end));
  });
  return [head, items];
}

function hasSuffix(bytes: Buffer, start: number, end: number, suffix: Buffer): boolean {
  const from = end - suffix.length;
  for (let i = 0; i < suffix.length; i++) if (bytes[from + i] !== suffix[i]) return false;
  return from >= start;
}

/** Reads only a span's ids and the locations of its passages. A full decode would take six times as long. */
export function scanSpan(bytes: Buffer, scope: Buffer): RawSpan {
  const span: RawSpan = { traceId: "", spanId: "", isRoot: true, bytes, scope, passages: [] };
  let isPassage = false;
  const visitValue = (field: number, start: number, end: number): void => {
    if (field === 1) span.passages.push(bytes.subarray(start, end));
  };
  const visitAttribute = (field: number, start: number, end: number): void => {
    if (field === 1) isPassage = hasSuffix(bytes, start, end, PASSAGE_KEY);
    else if (field === 2 && isPassage) forEachField(bytes, start, end, visitValue);
  };
  forEachField(bytes, 0, bytes.length, (field, start, end) => {
    if (field === 1) span.traceId = bytes.toString("hex", start, end);
    else if (field === 2) span.spanId = bytes.toString("hex", start, end);
    else if (field === 4) span.isRoot = start === end;
    else if (field === 9 && end - start > MAX_ATTRIBUTE_BYTES) throw new Error(ATTRIBUTE_TOO_LONG_MESSAGE);
    else if (field === 9 && end - start > MIN_PASSAGE_BYTES + 32) forEachField(bytes, start, end, visitAttribute);
  });
  if (span.traceId.length !== 32 || /^0+$/.test(span.traceId))
    throw new Error("trace id must be 16 bytes and not zero");
  if (span.spanId.length !== 16 || /^0+$/.test(span.spanId)) throw new Error("span id must be 8 bytes and not zero");
  return span;
}

/**
 * Protobuf is not self-describing, so this uses the first field: a trace id in a span, a name in a metric, and a number
 * in a log record.
 */
function detectSignal(item: Buffer): OtlpSignal | undefined {
  if (item[0] === 0x09 || item[0] === 0x59 || item[0] === 0x10) return "logs";
  if (item[0] !== 0x0a) return undefined;
  const head = item.toString("latin1", 2, 2 + (item[1] ?? 0));
  return item[1] === 16 && item[18] === 0x12 && item[19] === 8
    ? "traces"
    : /^[a-z]+[._][\w./-]+$/i.test(head)
      ? "metrics"
      : undefined;
}

/** Throws if `body` is malformed or contains a signal other than `signal`. */
export function parseProtobufEnvelope(body: Buffer, signal: OtlpSignal): OtlpEnvelope<Buffer> {
  const envelope: OtlpEnvelope<Buffer> = [];
  forEachField(body, 0, body.length, (field, start, end) => {
    if (field !== 1) return;
    const [resource, scopes] = splitHeadAndItems(body.subarray(start, end));
    envelope.push({ resource, scopes: scopes.map(splitHeadAndItems) });
  });
  // Almost any bytes parse as unknown fields, and after a 200 response the sender would discard its data.
  if (body.length > 0 && envelope.length === 0) throw new Error("no resource found");
  const items = envelope.flatMap(({ scopes }) => scopes.flatMap(([, list]) => list));
  const actualSignal = items[0] && detectSignal(items[0]);
  if (actualSignal && actualSignal !== signal && !items.some((item) => detectSignal(item) === signal))
    throw new WrongSignalError(actualSignal);
  return envelope;
}

/** Parses an `ExportTraceServiceRequest`. */
export function scanProtobuf(body: Buffer): OtlpBatch {
  return buildBatch("spans", parseProtobufEnvelope(body, "traces"), scanSpan);
}
