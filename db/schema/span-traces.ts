import { index, primaryKey, table, text } from "../columns";

/**
 * Maps span ids, and the lookup keys of model responses and sessions, to trace ids. Empty until a client refers to a
 * span without its trace id, so that other installations do not pay for the writes.
 */
export const spanTraces = table("span_traces", { traceId: text().notNull(), spanId: text().notNull() }, (t) => [
  primaryKey({ columns: [t.traceId, t.spanId] }),
  index("span_traces_span").on(t.spanId),
]);
