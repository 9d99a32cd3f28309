import { randomUUID } from "node:crypto";
import { selectVotes } from "@/db/feedback";
import { authorizeAction } from "@/lib/features/auth/authorize";
import type { ErasureCounts } from "@/lib/pipeline/views/erasure";
import { ALL_PROJECTS, hasPermission } from "@/lib/shared/caller";
import { loadMasks } from "@/lib/pipeline/traces/load-masks";
import { parseTraceId } from "@/lib/ingest/otlp/ids";
import { listTraceProjects } from "./erasure-plan";

/** Deletes a trace with its answers, feedback and reviews. Null when there is none that the caller may delete. */
export async function eraseTrace(id: string): Promise<{ traces: number } | null> {
  const { db, writer, reports, caller, actor } = await authorizeAction("admin");
  const traceId = parseTraceId(id) ?? "";
  const projects = await listTraceProjects(db, traceId);
  if (!projects.length && (await selectVotes(db, traceId)).length) projects.push(ALL_PROJECTS);
  if (!projects.some((project) => hasPermission(caller, "admin", project))) return null;
  for (const project of projects) await authorizeAction("admin", project);
  await writer.eraseTraces(await reports.addDuplicateTraces([traceId]));
  for (const project of projects) await writer.insertAuditEntry(actor, project, `Deleted trace ${traceId}`);
  return { traces: 1 };
}

/**
 * Deletes an end user's traces, their votes and scores on other traces, and the golden cases and eval results made from
 * their answers. The plan is stored before anything is deleted, so an interrupted erasure resumes.
 */
export async function eraseUser(project: string, userId: string): Promise<ErasureCounts> {
  const { db, writer, reports, caller, actor } = await authorizeAction("admin", project);
  const getMask = await loadMasks(db);
  // An id that is an email may have been stored masked.
  const userIds = [...new Set([userId, getMask(project)(userId), getMask(undefined)(userId)])];
  const plan = await reports.planErasure(project, userIds, hasPermission(caller, "admin", ALL_PROJECTS));
  for (const affectedProject of plan.projects) await authorizeAction("admin", affectedProject);
  const id = randomUUID();
  await writer.insertErasure({ id, project, actor, counts: plan.counts }, plan.steps);
  for (;;) {
    const { counts, isFinished } = await writer.advanceErasure(id);
    if (isFinished) return counts;
  }
}
