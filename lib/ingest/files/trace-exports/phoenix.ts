import {
  isRecord,
  toFiniteNumber,
  parseNestedValue,
  parseRecord,
  toNonBlankString,
  selectByPrefix,
} from "@/lib/assembly/conventions/values";
import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { parseAnnotatorKind } from "@/lib/ingest/scores/score";
import {
  createExportedScore,
  createSpan,
  listRecords,
  readTime,
  requireString,
  toAttributes,
  toNanoseconds,
  type TraceExportFormat,
} from "./exported-span";

/** Attributes whose value is text or one JSON value in OpenInference, and so is not flattened. */
const OPAQUE_KEY = /(?:^|\.)(?:metadata|value|content|variables|template|\w*parameters|arguments|json_schema|vector)$/;

function getId(record: Attributes, key: "trace_id" | "span_id"): string | undefined {
  const fallback = "span_kind" in record ? record[key] : undefined;
  return toNonBlankString(record[`context.${key}`] ?? parseRecord(record.context)?.[key] ?? fallback);
}

/** Phoenix nests attributes, and a dataframe saved as CSV has the nested values as Python literals. */
function flattenAttribute(key: string, value: AttributeValue): [string, AttributeValue][] {
  const nested = OPAQUE_KEY.test(key) ? undefined : parseNestedValue(value);
  if (!isRecord(nested) && !(Array.isArray(nested) && nested.some(isRecord))) return [[key, value]];
  return Object.entries(nested).flatMap(([name, item]) => flattenAttribute(`${key}.${name}`, item));
}

/** Spans from the REST API, the CLI or `get_spans_dataframe`. */
export const phoenixExport: TraceExportFormat = {
  matches: (record) => Boolean(getId(record, "trace_id") && getId(record, "span_id")),
  convert(record) {
    const attributes = { ...parseRecord(record.attributes), ...selectByPrefix(record, "attributes.") };
    const startMs = readTime(record.start_time, "start_time");
    const endMs = record.end_time ? readTime(record.end_time, "end_time") : startMs;
    const span = createSpan({
      traceId: requireString(getId(record, "trace_id"), "trace_id"),
      spanId: requireString(getId(record, "span_id"), "span_id"),
      parentId: toNonBlankString(record.parent_id),
      name: record.name,
      startMs,
      endMs,
      error: record.status_code === "ERROR" ? (toNonBlankString(record.status_message) ?? "") : undefined,
      attributes: {
        ...Object.fromEntries(Object.entries(attributes).flatMap(([key, value]) => flattenAttribute(key, value))),
        ...(toNonBlankString(record.span_kind) &&
          record.span_kind !== "UNKNOWN" && { "openinference.span.kind": record.span_kind }),
      },
      events: listRecords(record.events).map((event) => ({
        name: toNonBlankString(event.name) ?? "",
        time: toNanoseconds(endMs),
        attributes: toAttributes(parseRecord(event.attributes) ?? {}),
      })),
    });
    const scores = listRecords(record.annotations).map((annotation) => {
      const result = parseRecord(annotation.result) ?? annotation;
      return createExportedScore(span, {
        name: requireString(annotation.name, "annotations.name"),
        value: toFiniteNumber(result.score) ?? null,
        label: toNonBlankString(result.label) ?? null,
        comment: toNonBlankString(result.explanation) ?? null,
        by: parseAnnotatorKind(toNonBlankString(annotation.annotator_kind)),
        userId: toNonBlankString(annotation.identifier) ?? null,
      });
    });
    return { spans: [span], scores };
  },
};
