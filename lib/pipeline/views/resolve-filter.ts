import { parseTraceId } from "@/lib/ingest/otlp/ids";
import type { AnswerFilter } from "./filter";
import { parseTraceIdQuery } from "./parse-trace-id-query";

/** Normalizes `filter` for the database. A trace id in `q` overrides all other fields. */
export function resolveFilter(filter: AnswerFilter): AnswerFilter {
  const queryTraceId = parseTraceIdQuery(filter.q);
  if (queryTraceId) return { traceId: queryTraceId };
  const traceId = filter.traceId && (parseTraceId(filter.traceId) ?? filter.traceId);
  return { ...filter, traceId, q: filter.q?.trim() || undefined };
}
