import type { Db } from "@/db/db";
import { selectSpanIdsByTrace } from "@/db/fragments";
import { enqueueJob } from "@/db/jobs";
import { getSetting, setSetting } from "@/db/settings";
import { insertSpanTraces, selectSessionIds, selectTraceIdsAfter } from "@/db/span-traces";
import {
  createPlaceholderTraceId,
  createResponseKey,
  createSessionKey,
  getPlaceholderSpanId,
} from "@/lib/ingest/otlp/placeholder-ids";
import { mapResponseIds } from "@/lib/ingest/scores/response-ids";
import type { AnalysisResult } from "@/lib/pipeline/traces/analysis";
import { loadReadableTrace } from "@/lib/pipeline/traces/load-trace";
import { movePendingScores } from "./move-pending-scores";

const TRACES_PER_WRITE = 300;

type IndexedTrace = Pick<AnalysisResult, "traceId" | "responseIds" | "changedSpanIds">;

/** Returns, by trace id, the span ids, response keys and session keys that annotations may be waiting for. */
async function indexTraces(db: Db, traces: IndexedTrace[]): Promise<Map<string, string[]>> {
  const traceIds = traces.map(({ traceId }) => traceId);
  const fragmentsByTrace = await selectSpanIdsByTrace(
    db,
    traces.flatMap(({ traceId, changedSpanIds }) => (changedSpanIds ? [] : traceId)),
  );
  const sessionsByTrace = Map.groupBy(await selectSessionIds(db, traceIds), ({ traceId }) => traceId);
  const entries = traces.map(({ traceId, responseIds = [], changedSpanIds }) => ({
    traceId,
    keys: [
      ...(changedSpanIds ?? (fragmentsByTrace.get(traceId) ?? []).flatMap(({ spanIds }) => spanIds)),
      ...responseIds.map(createResponseKey),
      ...(sessionsByTrace.get(traceId) ?? []).map(({ sessionId }) => createSessionKey(sessionId)),
    ],
  }));
  await insertSpanTraces(
    db,
    entries.flatMap(({ traceId, keys }) => keys.map((spanId) => ({ traceId, spanId }))),
  );
  return new Map(entries.map(({ traceId, keys }) => [traceId, keys.concat(getPlaceholderSpanId(traceId) ?? [])]));
}

/**
 * Indexes the next batch of the traces that were stored before the first annotation arrived. Returns true while more
 * remain.
 */
export async function indexEarlierSpans(db: Db): Promise<boolean> {
  const { after = "" } = (await getSetting(db, "spanIndex")) ?? {};
  if (after === null) return false;
  const traceIds = await selectTraceIdsAfter(db, after, TRACES_PER_WRITE);
  for (const traceId of traceIds) {
    const spans = (await loadReadableTrace(db, traceId))?.spans ?? [];
    const keysByTrace = await indexTraces(db, [{ traceId, responseIds: [...mapResponseIds(spans).keys()] }]);
    // Placeholder trace ids sort last, so every trace that has their span is indexed by then.
    if (getPlaceholderSpanId(traceId)) for (const key of keysByTrace.get(traceId)!) await movePendingScores(db, key);
  }
  const hasMore = traceIds.length === TRACES_PER_WRITE;
  await setSetting(db, "spanIndex", { after: hasMore ? (traceIds.at(-1) ?? null) : null });
  return hasMore;
}

/**
 * Links annotations that name only a span, a response or a session to their traces, whichever arrived first. `analyses`
 * are the traces just analysed.
 */
export async function linkAnnotations(db: Db, analyses: IndexedTrace[]): Promise<void> {
  if (!(await getSetting(db, "spanIndex"))) {
    if (!analyses.some(({ traceId }) => getPlaceholderSpanId(traceId))) return;
    if (await indexEarlierSpans(db)) await enqueueJob(db, "spanIndex");
  }
  const after = (await getSetting(db, "spanIndex"))?.after;
  const keys = [...(await indexTraces(db, analyses)).values()].flat();
  if (after && !getPlaceholderSpanId(after)) return;
  const placeholderTraces = await selectSpanIdsByTrace(db, keys.map(createPlaceholderTraceId));
  for (const key of keys) if (placeholderTraces.has(createPlaceholderTraceId(key))) await movePendingScores(db, key);
}
