import type { AnswerRow } from "@/db/answers";
import type { Db } from "@/db/db";
import { authorizeAnswer } from "@/lib/features/auth/authorize";
import { getResourceProject } from "@/lib/ingest/otlp/resource-project";
import type { Span } from "@/lib/ingest/otlp/span";
import { ANALYSIS_VERSION } from "@/lib/pipeline/traces/analysis";
import { loadTrace } from "@/lib/pipeline/traces/load-trace";
import type { SpanView } from "@/lib/pipeline/views/responses";
import { buildSpanViews } from "@/lib/pipeline/views/span-views";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { hasPermission } from "@/lib/shared/caller";
import { loadAnswerView, loadCachedAnswer } from "./load-answer-view";

/** Takes an answer's id or its trace id. */
export async function getAnswer(id: string): Promise<AnswerView | null> {
  const context = await authorizeAnswer("read", id);
  if (!context) return null;
  const { db, writer, row } = context;
  // Reading must not wait for the writer, nor fail with it.
  if (row.version !== ANALYSIS_VERSION) writer.prioritizeTrace(row.traceId).catch(() => {});
  return loadAnswerView(db, row);
}

/** `selectSpans` chooses among the spans of the answer's trace. */
async function loadSpanViews(
  id: string,
  selectSpans: (db: Db, row: AnswerRow, loadedSpans: Span[]) => Promise<Span[]>,
): Promise<SpanView[]> {
  const context = await authorizeAnswer("read", id);
  const loaded = context && (await loadCachedAnswer(context.db, context.row));
  if (!context || !loaded) return [];
  // Other projects can send spans under the same trace id.
  const readableSpans = (await selectSpans(context.db, context.row, loaded.trace.spans)).filter(({ resource }) =>
    hasPermission(context.caller, "read", getResourceProject(resource)),
  );
  return buildSpanViews(readableSpans, loaded.answer);
}

/** All spans of the answer's trace. */
export function getTraceSpans(id: string): Promise<SpanView[]> {
  return loadSpanViews(id, async (db, row, spans) => (row.source ? (await loadTrace(db, row.traceId)).spans : spans));
}

/** The spans of the answer and their ancestors, without those of the trace's other answers. */
export function getAnswerSpans(id: string): Promise<SpanView[]> {
  return loadSpanViews(id, async (_, { voteScope }, spans) => {
    const spanIds = voteScope && new Set([...voteScope.spanIds, ...voteScope.sharedSpanIds]);
    return spanIds ? spans.filter(({ spanId }) => spanIds.has(spanId)) : spans;
  });
}
