import { toFiniteNumber, parseNestedValue, parseRecord, toNonBlankString } from "@/lib/assembly/conventions/values";
import type { Attributes, Span } from "@/lib/ingest/otlp/span";
import type { Score } from "@/lib/ingest/scores/score";
import {
  createExportedScore,
  createSpan,
  listRecords,
  mergeTraceData,
  readTime,
  requireString,
  toSpanId,
  toTraceId,
  type TraceData,
  type TraceExportFormat,
} from "./exported-span";

const isRun = (record: Attributes): boolean =>
  Boolean(toNonBlankString(record.run_type) && toNonBlankString(record.id ?? record.run_id)) &&
  ["inputs", "trace_id", "parent_run_id", "dotted_order"].some((key) => key in record);
const isFeedback = (record: Attributes): boolean =>
  Boolean(toNonBlankString(record.key) && toNonBlankString(record.run_id)) && "feedback_source" in record;

/** `feedback_stats` has, for each key, the mean score and the count of each categorical value. */
function convertFeedbackStats(run: Attributes, span: Span): Score[] {
  return Object.entries(parseRecord(run.feedback_stats) ?? {}).flatMap(([name, entry]) => {
    const stats = parseRecord(entry) ?? { avg: entry };
    const value = toFiniteNumber(stats.avg);
    const comments = Array.isArray(stats.comments)
      ? stats.comments.flatMap((text) => toNonBlankString(text) ?? [])
      : [];
    const comment = comments.join("\n") || null;
    if (value !== undefined) return createExportedScore(span, { name, value, comment });
    const labels = Object.entries(parseRecord(stats.values) ?? {}).filter(([, count]) => count);
    return labels.map(([label]) =>
      createExportedScore(span, { id: `${span.spanId} ${name} ${label}`, name, label, comment }),
    );
  });
}

function convertFeedback(feedback: Attributes): Score {
  const runId = requireString(feedback.run_id, "run_id");
  const source = parseRecord(feedback.feedback_source);
  return {
    traceId: toTraceId(toNonBlankString(feedback.trace_id) ?? runId),
    spanId: toSpanId(runId),
    id: toNonBlankString(feedback.id) ?? null,
    name: requireString(feedback.key, "key"),
    value: typeof feedback.score === "boolean" ? feedback.score : (toFiniteNumber(feedback.score) ?? null),
    label: toNonBlankString(feedback.value) ?? null,
    comment: toNonBlankString(feedback.comment) ?? null,
    by: source?.type === "model" || source?.type === "auto_eval" ? "machine" : null,
    userId: null,
    at: Math.round(readTime(feedback.created_at, "created_at")),
  };
}

function convertRun(run: Attributes, parent?: { traceId: string; runId: string }): TraceData {
  const runId = requireString(run.id ?? run.run_id, "id");
  const parentId = toNonBlankString(run.parent_run_id) ?? parent?.runId;
  const rootId = /^\w+Z([\da-f-]{36})/.exec(toNonBlankString(run.dotted_order) ?? "")?.[1];
  const traceId = requireString(run.trace_id ?? parent?.traceId ?? rootId ?? (parentId ? null : runId), "trace_id");
  // The run's own `session_id` is the LangSmith project. The conversation id is in the metadata.
  const metadata = parseRecord(parseRecord(run.extra)?.metadata ?? run.custom_metadata ?? run.metadata) ?? {};
  const usage = run.run_type === "llm" ? (parseRecord(run.token_usage) ?? run) : {};
  const span = createSpan({
    traceId,
    spanId: runId,
    parentId,
    name: run.name,
    startMs: readTime(run.start_time, "start_time"),
    endMs: run.end_time ? readTime(run.end_time, "end_time") : undefined,
    error: toNonBlankString(run.error),
    attributes: {
      ...Object.fromEntries(Object.entries(metadata).map(([key, value]) => [`langsmith.metadata.${key}`, value])),
      "langsmith.span.kind": run.run_type,
      "gen_ai.prompt": parseNestedValue(run.inputs),
      "gen_ai.completion": parseNestedValue(run.outputs),
      "gen_ai.request.model": run.run_type === "llm" ? metadata.ls_model_name : undefined,
      "gen_ai.usage.input_tokens": toFiniteNumber(usage.prompt_tokens) || undefined,
      "gen_ai.usage.output_tokens": toFiniteNumber(usage.completion_tokens) || undefined,
    },
  });
  const children = listRecords(run.child_runs).map((child) => convertRun(child, { traceId, runId }));
  return mergeTraceData([{ spans: [span], scores: convertFeedbackStats(run, span) }, ...children]);
}

/** Runs, flat or nested in `child_runs`, and feedback records. */
export const langsmithExport: TraceExportFormat = {
  matches: (record) => isRun(record) || isFeedback(record),
  convert: (record) => (isRun(record) ? convertRun(record) : { spans: [], scores: [convertFeedback(record)] }),
};
