import { hash } from "node:crypto";

const PLACEHOLDER_PREFIX = "f".repeat(16);

/** The trace id under which a score with only a `spanId` is stored until it is matched to its trace. */
export const createPlaceholderTraceId = (spanId: string): string => PLACEHOLDER_PREFIX + spanId;

/** The substitute span id of a score that has only the id of a model's response. */
export const createResponseKey = (responseId: string): string => hash("sha1", responseId).slice(0, 16);

/** The substitute span id of a score that has only a session id. */
export const createSessionKey = (sessionId: string): string => hash("sha1", `session ${sessionId}`).slice(0, 16);

export function getPlaceholderSpanId(traceId: string): string | undefined {
  return traceId.startsWith(PLACEHOLDER_PREFIX) ? traceId.slice(PLACEHOLDER_PREFIX.length) : undefined;
}
