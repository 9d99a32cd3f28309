import { findFirstValue, toNonBlankString } from "@/lib/assembly/conventions/values";
import type { Span } from "@/lib/ingest/otlp/span";
import { EVALUATION_EVENT_NAME, SCORE_KEYS } from "./score";

const RESPONSE_ID_KEYS = [SCORE_KEYS.responseId, "ai.response.id"];

/** The id of the model's response that `span` records. On an evaluator's span the attribute names another call's. */
export function getResponseId({ attributes, events }: Span): string | undefined {
  if (SCORE_KEYS.name in attributes) return undefined;
  const details = events.find(
    ({ name, attributes }) => name !== EVALUATION_EVENT_NAME && SCORE_KEYS.responseId in attributes,
  );
  return (
    findFirstValue(attributes, RESPONSE_ID_KEYS, toNonBlankString) ??
    toNonBlankString(details?.attributes[SCORE_KEYS.responseId])
  );
}

/** The span id of each response id in `spans`. */
export function mapResponseIds(spans: Span[]): Map<string, string> {
  const spanIds = new Map<string, string>();
  for (const span of spans) {
    const responseId = getResponseId(span);
    if (responseId) spanIds.getOrInsert(responseId, span.spanId);
  }
  return spanIds;
}
