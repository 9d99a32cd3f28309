import type { Answer } from "@/lib/assembly/answer";
import { buildSpanTree } from "@/lib/assembly/tree/span-tree";
import type { Span } from "@/lib/ingest/otlp/span";
import type { SpanView } from "./responses";

/** The rows of an answer's waterfall. */
export function buildSpanViews(spans: Span[], answer: Answer): SpanView[] {
  const stages = new Map(answer.stages.map(({ spanId, kind }) => [spanId, kind]));
  const traceStart = spans.reduce((min, { start }) => (start > 0n && (start < min || min === 0n) ? start : min), 0n);
  const getElapsedMs = (from: bigint, to: bigint): number => (from > 0n && to > from ? Number(to - from) / 1e6 : 0);
  return buildSpanTree(spans).map(({ span, parent, depth }) => ({
    spanId: span.spanId,
    parentId: span.parentId,
    name: span.name,
    depth,
    orphan: span.parentId !== null && !parent,
    stage: stages.get(span.spanId) ?? null,
    offsetMs: getElapsedMs(traceStart, span.start),
    durationMs: getElapsedMs(span.start, span.end),
    startTimeUnixNano: String(span.start),
    endTimeUnixNano: String(span.end),
    failed: span.failed,
    statusMessage: span.statusMessage,
    attributes: span.attributes,
    droppedAttributes: span.droppedAttributes,
    events: span.events.map(({ name, time, attributes }) => ({
      name,
      offsetMs: getElapsedMs(traceStart, time),
      attributes,
    })),
    resource: span.resource,
  }));
}
