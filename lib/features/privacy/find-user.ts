import { setImmediate } from "node:timers/promises";
import type { Db } from "@/db/db";
import { selectUserTraceIds, scanUnindexedTraceIds } from "@/db/retention";
import { assembleAnswers } from "@/lib/assembly/assemble-answers";
import { findLabels } from "@/lib/assembly/extraction/find-labels";
import { buildSteps } from "@/lib/assembly/tree/steps";
import { NO_PROJECT } from "@/lib/ingest/otlp/pack-batch";
import type { Span } from "@/lib/ingest/otlp/span";
import { loadReadableTrace } from "@/lib/pipeline/traces/load-trace";

/**
 * Lists the user ids of the trace's answers in `project`. If the trace has no answer, the user id on its spans in
 * `project`.
 */
function listTraceUserIds(spans: Span[], project: string): (string | null | undefined)[] {
  const answers = assembleAnswers(spans);
  if (answers.length) return answers.flatMap((answer) => (answer.project === project ? answer.userId : []));
  const steps = buildSteps(spans).filter((step) => step.project === project);
  return steps.slice(0, 1).map((firstStep) => findLabels(steps, firstStep).userId);
}

/**
 * Finds the traces in which an end user asked a question, and those with their vote or score. `userIds` are the forms
 * in which their id may be stored.
 */
export async function findUserTraces(
  db: Db,
  project: string,
  userIds: string[],
): Promise<{ asked: string[]; voted: string[] }> {
  const isUserId = (id: string | null | undefined): boolean => typeof id === "string" && userIds.includes(id);
  const [askedTraceIds, votedTraceIds] = [new Set<string>(), new Set<string>()];
  for await (const page of scanUnindexedTraceIds(db, [project, NO_PROJECT])) {
    // Other reports share this thread.
    await setImmediate();
    for (const traceId of page) {
      const trace = await loadReadableTrace(db, traceId);
      if (trace && listTraceUserIds(trace.spans, project).some(isUserId)) askedTraceIds.add(traceId);
      if (trace?.scores.some(({ userId }) => isUserId(userId))) votedTraceIds.add(traceId);
    }
  }
  // Queried last, so that it includes the traces that were analysed during the scan.
  for (const id of userIds) {
    const stored = await selectUserTraceIds(db, project, id);
    for (const traceId of stored.asked) askedTraceIds.add(traceId);
    for (const traceId of stored.voted) votedTraceIds.add(traceId);
  }
  return { asked: [...askedTraceIds], voted: [...votedTraceIds] };
}
