import { canMergeResources, getPinnedProject } from "./resource-project";
import type { ResourceLogRecord, Span } from "./span";

/** Equal for two copies of a record, which has no id. */
export function serializeLogContent({ spanId, name, time, attributes, resource }: ResourceLogRecord): string {
  return JSON.stringify([spanId, name, String(time), attributes, getPinnedProject(resource)]);
}

/**
 * Appends each log record to the events of the span with its `spanId`. `batches` has the records of each request, in
 * order.
 */
export function joinLogs(spans: Span[], batches: ResourceLogRecord[][]): void {
  // A call's messages often have the same timestamp, so their index in the request breaks the tie.
  const sortedRecords = batches
    .flatMap((records) => records.map((record, index) => ({ record, index, content: serializeLogContent(record) })))
    .sort((a, b) => Number(a.record.time - b.record.time) || a.index - b.index || (a.content < b.content ? -1 : 1));
  const distinctRecords = new Map(sortedRecords.map(({ content, record }) => [content, record])).values();
  const recordsBySpanId = Map.groupBy(distinctRecords, ({ spanId }) => spanId);
  for (const span of spans) {
    const spanRecords = (recordsBySpanId.get(span.spanId) ?? []).filter(({ resource }) =>
      canMergeResources(resource, span.resource),
    );
    span.events = span.events.concat(spanRecords.map(({ name, time, attributes }) => ({ name, time, attributes })));
  }
}
