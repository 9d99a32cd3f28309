import type { RawSpan } from "@/lib/ingest/otlp/batch";
import { decodeLog, decodeResource, decodeSpan } from "@/lib/ingest/otlp/decode";
import { isLogFragment, packFragment, unpackFragment, type Fragment } from "@/lib/ingest/otlp/fragment";
import { SpanMessage } from "@/lib/ingest/otlp/messages";
import { getPinnedProject } from "@/lib/ingest/otlp/resource-project";
import { scanLogs } from "@/lib/ingest/otlp/scan-logs";
import { scanProtobuf, scanSpan } from "@/lib/ingest/otlp/scan-protobuf";
import type { LogRecord } from "@/lib/ingest/otlp/span";
import { EVALUATION_EVENT_NAME, parseEvaluationEvent, listUserScoreKeys } from "@/lib/ingest/scores/score";

const isScoreByUser = (userId: string, event: Omit<LogRecord, "traceId" | "spanId">): boolean =>
  event.name === EVALUATION_EVENT_NAME && parseEvaluationEvent("", { ...event, spanId: null }).userId === userId;

function removeSpanScores(raw: RawSpan, userId: string): RawSpan {
  const { attributes, events } = decodeSpan(raw, {});
  const keys = listUserScoreKeys(attributes, userId);
  if (!keys.length && !events.some((event) => isScoreByUser(userId, event))) return raw;
  const message = SpanMessage.decode(raw.bytes) as unknown as { attributes: { key: string }[]; events: object[] };
  message.attributes = message.attributes.filter(({ key }) => !keys.includes(key));
  message.events = message.events.filter((_, index) => !isScoreByUser(userId, events[index]!));
  return scanSpan(Buffer.from(SpanMessage.encode(message).finish()), raw.scope);
}

/**
 * Returns `fragment` without the scores that `userId` gave with one of `pins`, or null if it has none. Adds new texts
 * to `texts`.
 */
export function removeUserScores(
  fragment: Fragment,
  texts: Map<string, Uint8Array>,
  userId: string,
  pins: string[],
): Fragment | null {
  const request = unpackFragment(fragment, texts);
  const isLogs = isLogFragment(fragment);
  const [group] = (isLogs ? scanLogs(request, "protobuf") : scanProtobuf(request)).groups;
  if (!group || !pins.includes(getPinnedProject(decodeResource(group.resource)))) return null;
  const remainingItems = isLogs
    ? group.spans.filter(({ bytes }) => !isScoreByUser(userId, decodeLog(bytes)))
    : group.spans.map((span) => removeSpanScores(span, userId));
  if (group.spans.every((item, index) => remainingItems[index] === item)) return null;
  return packFragment(group.resource, remainingItems, texts, isLogs ? "logs" : "spans");
}
