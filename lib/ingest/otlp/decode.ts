import type { Long } from "protobufjs";
import { cleanText } from "@/lib/shared/text/clean-text";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import type { RawSpan } from "./batch";
import { parseId } from "./ids";
import { LogMessage, ResourceMessage, SpanMessage } from "./messages";
import type { Attributes, LogRecord, Span, AttributeValue } from "./span";

interface AnyValue {
  stringValue: string;
  boolValue: boolean;
  intValue: Long;
  doubleValue: number;
  arrayValue: { values: AnyValue[] };
  kvlistValue: { values: KeyValue[] };
  bytesValue: Uint8Array;
}
interface KeyValue {
  key: string;
  value: AnyValue | null;
}
interface WireSpan {
  parentSpanId: Uint8Array;
  name: string;
  startTimeUnixNano: Long;
  endTimeUnixNano: Long;
  attributes: KeyValue[];
  droppedAttributesCount: number;
  events: { timeUnixNano: Long; name: string; attributes: KeyValue[] }[];
  links: { traceId: Uint8Array; spanId: Uint8Array }[];
  status: { message: string; code: number } | null;
}
interface WireLog {
  timeUnixNano: Long;
  observedTimeUnixNano: Long;
  body: AnyValue | null;
  attributes: KeyValue[];
  traceId: Uint8Array;
  spanId: Uint8Array;
  eventName: string;
}

const STATUS_ERROR = 2;
const toHex = (bytes: Uint8Array): string => (Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes)).toString("hex");
const toBigInt = ({ high, low, unsigned }: Long): bigint =>
  (BigInt(unsigned ? high >>> 0 : high) << 32n) | BigInt(low >>> 0);

function decodeValue(anyValue: AnyValue | null): AttributeValue {
  // Fast path: most values are strings, and reading the field is cheaper than listing the keys.
  if (anyValue?.stringValue) return cleanText(anyValue.stringValue);
  if (!anyValue) return null;
  // Only the fields that were sent are own properties.
  switch (Object.keys(anyValue).at(-1) as keyof AnyValue | undefined) {
    case "stringValue":
      return "";
    case "boolValue":
      return anyValue.boolValue;
    case "intValue": {
      const integer = toBigInt(anyValue.intValue);
      return Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer);
    }
    case "doubleValue":
      return Number.isFinite(anyValue.doubleValue) ? anyValue.doubleValue : String(anyValue.doubleValue);
    case "arrayValue":
      return anyValue.arrayValue.values.map(decodeValue);
    case "kvlistValue":
      return decodeAttributes(anyValue.kvlistValue.values);
    case "bytesValue":
      return Buffer.from(anyValue.bytesValue).toString("base64");
    default:
      return null;
  }
}

function decodeAttributes(pairs: KeyValue[]): Attributes {
  const attributes: Attributes = {};
  // Assigning to `__proto__` would set the object's prototype.
  for (const { key, value } of pairs) attributes[key === "__proto__" ? "__proto" : cleanText(key)] = decodeValue(value);
  return attributes;
}

export function decodeResource(bytes: Buffer): Attributes {
  return decodeAttributes((ResourceMessage.decode(bytes) as unknown as { attributes: KeyValue[] }).attributes);
}

/**
 * Intake validates only a span's top-level fields. A span with malformed nested fields becomes an empty placeholder
 * whose name contains the error.
 */
export function decodeSpan({ traceId, spanId, bytes }: RawSpan, resource: Attributes): Span {
  let wire: WireSpan;
  try {
    wire = SpanMessage.decode(bytes) as unknown as WireSpan;
  } catch (error) {
    const placeholderFields = { name: `Unreadable span: ${getErrorMessage(error)}`, droppedAttributesCount: 1 };
    wire = SpanMessage.create(placeholderFields) as unknown as WireSpan;
  }
  const parentId = toHex(wire.parentSpanId);
  return {
    traceId,
    spanId,
    parentId: /^0*$/.test(parentId) ? null : parentId,
    name: cleanText(wire.name),
    start: toBigInt(wire.startTimeUnixNano),
    end: toBigInt(wire.endTimeUnixNano),
    failed: wire.status?.code === STATUS_ERROR,
    statusMessage: cleanText(wire.status?.message ?? ""),
    attributes: decodeAttributes(wire.attributes),
    droppedAttributes: wire.droppedAttributesCount,
    events: wire.events.map(({ name, timeUnixNano, attributes }) => ({
      name: cleanText(name),
      time: toBigInt(timeUnixNano),
      attributes: decodeAttributes(attributes),
    })),
    links: wire.links.map((link) => ({ traceId: toHex(link.traceId), spanId: toHex(link.spanId) })),
    resource,
  };
}

export function decodeLog(bytes: Buffer): LogRecord {
  const wire = LogMessage.decode(bytes) as unknown as WireLog;
  const attributes = decodeAttributes(wire.attributes);
  const body = decodeValue(wire.body);
  const name = wire.eventName || attributes["event.name"];
  return {
    traceId: parseId(toHex(wire.traceId), "trace"),
    spanId: parseId(toHex(wire.spanId), "span"),
    name: typeof name === "string" ? cleanText(name) : "",
    time: toBigInt(wire.timeUnixNano) || toBigInt(wire.observedTimeUnixNano),
    attributes: body === null ? attributes : { ...attributes, body },
  };
}
