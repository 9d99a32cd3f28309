import type { Db } from "@/db/db";
import { selectCandidateCalls } from "@/db/standalone-calls";
import { listCallFingerprints, hasMatchingCall } from "@/lib/assembly/call-fingerprints";
import { loadReadableTrace } from "@/lib/pipeline/traces/load-trace";

/**
 * Returns `traceIds` and the traces that duplicate their LLM calls. A duplicate has the same text, and no answer row by
 * which to find it.
 */
export async function addDuplicateTraces(db: Db, traceIds: string[]): Promise<string[]> {
  const allTraceIds = new Set(traceIds);
  for (const traceId of traceIds) {
    const fingerprints = listCallFingerprints((await loadReadableTrace(db, traceId))?.spans ?? []);
    for (const standaloneCall of await selectCandidateCalls(db, fingerprints))
      if (hasMatchingCall(standaloneCall, fingerprints)) allTraceIds.add(standaloneCall.traceId);
  }
  return [...allTraceIds];
}
