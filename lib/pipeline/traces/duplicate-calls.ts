import type { Db } from "@/db/db";
import {
  insertStandaloneCall,
  isMarkedDuplicate,
  selectCandidateCalls,
  markDuplicateCall,
  selectRecentPipelineTraceIds,
} from "@/db/standalone-calls";
import { requeueTrace } from "@/db/analysis-jobs";
import { lockTraces } from "@/db/transaction";
import { listCallFingerprints, hasMatchingCall, type CallFingerprint } from "@/lib/assembly/call-fingerprints";
import { getResourceProject } from "@/lib/ingest/otlp/resource-project";
import type { Span } from "@/lib/ingest/otlp/span";
import { loadTrace } from "./load-trace";

// With a framework's instrumentation and the provider's both on, and no span around them, each model call is sent
// twice: inside the pipeline's trace, and as a trace of its own that would count as a second answer.

export interface TraceCalls {
  marks: CallFingerprint[];
  /**
   * Set if the trace is a single LLM call. `compared` holds the ids of the pipeline traces that it was compared with.
   */
  standalone: { project: string; mark: CallFingerprint; compared: string[] } | null;
  copy: boolean;
}

export const listPipelineCalls = (spans: Span[]): TraceCalls => ({
  marks: listCallFingerprints(spans),
  standalone: null,
  copy: false,
});

/**
 * Returns undefined unless the trace of `spans` is a single LLM call. A duplicate nearly always arrives before its
 * pipeline, so only a few earlier answers are read.
 */
export async function findStandaloneCall(db: Db, spans: Span[]): Promise<TraceCalls | undefined> {
  const [span] = spans;
  const marks = spans.length === 1 && span?.parentId === null ? listCallFingerprints(spans) : [];
  const [standaloneCall] = marks;
  if (!span || !standaloneCall) return undefined;
  let isDuplicate = await isMarkedDuplicate(db, span.traceId);
  const project = getResourceProject(span.resource);
  const comparedTraceIds = isDuplicate ? [] : await selectRecentPipelineTraceIds(db, project, standaloneCall.end);
  for (const otherTraceId of comparedTraceIds)
    isDuplicate ||=
      otherTraceId !== span.traceId &&
      hasMatchingCall(standaloneCall, listCallFingerprints((await loadTrace(db, otherTraceId)).spans));
  return { marks, standalone: { project, mark: standaloneCall, compared: comparedTraceIds }, copy: isDuplicate };
}

/**
 * Stores the standalone calls among `traces`, and requeues those that turn out to duplicate a call of a pipeline. Call
 * `lockCommitOrder` first, so that the calls and answers of other nodes are visible.
 */
export async function storeCalls(db: Db, traces: { traceId: string; calls: TraceCalls }[]): Promise<void> {
  for (const { traceId, calls } of traces) {
    if (calls.standalone) await insertStandaloneCall(db, traceId, calls.standalone.mark);
    if (calls.copy) await markDuplicateCall(db, traceId);
  }
  const pipelineCalls = traces.flatMap(({ traceId, calls }) =>
    calls.standalone ? [] : calls.marks.map((mark) => ({ ...mark, traceId })),
  );
  const callsByKey = Map.groupBy(pipelineCalls, ({ key }) => key);
  for (const { traceId, copy: isDuplicate, ...standaloneCall } of await selectCandidateCalls(db, pipelineCalls)) {
    const otherCalls = callsByKey.get(standaloneCall.key)!.filter((call) => call.traceId !== traceId);
    if (isDuplicate || !hasMatchingCall(standaloneCall, otherCalls)) continue;
    await lockTraces(db, [traceId]);
    await markDuplicateCall(db, traceId);
    await requeueTrace(db, traceId);
  }
  // A pipeline may have been stored while its duplicate call was being analysed, so that neither analysis saw the
  // other.
  for (const { traceId, calls } of traces) {
    if (!calls.standalone || calls.copy) continue;
    const { project, mark, compared: comparedTraceIds } = calls.standalone;
    const hasUncomparedPipeline = (await selectRecentPipelineTraceIds(db, project, mark.end)).some(
      (otherTraceId) => !comparedTraceIds.includes(otherTraceId),
    );
    if (hasUncomparedPipeline || (await isMarkedDuplicate(db, traceId))) await requeueTrace(db, traceId);
  }
}
