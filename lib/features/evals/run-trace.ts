import { SYNTHETIC_SPAN_KEY } from "@/lib/assembly/eval-trace";
import { CUSTOM_ATTRIBUTES } from "@/lib/assembly/conventions/custom-attributes";
import { createRowTraceBuilder } from "@/lib/ingest/files/row-trace";
import { toResourceSpans } from "@/lib/ingest/files/trace-json";
import { getRootSpanId } from "./call-target";
import { removeMaskedExpectations } from "./masked-expectations";
import type { ScoredRow } from "./score-row";

/**
 * Returns a function that builds a row's trace as OTLP JSON. Its root is the span in the `traceparent` sent to the
 * pipeline, and holds the case's verdict.
 */
export function createRunTraceBuilder(project: string): (scored: ScoredRow, traceId: string) => object {
  const buildRowTrace = createRowTraceBuilder(project);
  return ({ row, failure }, traceId) => {
    // Votes belong to the live answer that a row was exported from.
    const trace = buildRowTrace({ ...removeMaskedExpectations(row), feedback: [] });
    const root = getRootSpanId(traceId);
    const verdict = failure && { [CUSTOM_ATTRIBUTES.caseFailure]: JSON.stringify(failure) };
    const spans = trace.spans.map((span) =>
      span.parentId
        ? { ...span, parentId: root, attributes: { ...span.attributes, [SYNTHETIC_SPAN_KEY]: 1 } }
        : { ...span, spanId: root, name: "golden case", attributes: { ...span.attributes, ...verdict } },
    );
    return toResourceSpans({ ...trace, traceId, spans });
  };
}
