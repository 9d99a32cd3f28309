import { deleteAnswers, selectAnswersOfTrace } from "@/db/answers";
import { changeCounts } from "@/db/counts";
import type { Db } from "@/db/db";
import { deleteProjectRows, selectProjectTraceBatch } from "@/db/delete-project";
import { clearProjectFragments, deleteTraceRows } from "@/db/delete-traces";
import { selectFragments } from "@/db/fragments";
import { addToTotal } from "@/db/settings";
import { lockAllWrites } from "@/db/transaction";
import { endDemo } from "@/lib/features/projects/demo";
import { DEMO_PROJECT } from "@/lib/shared/demo-project";
import { listTraceProjects } from "./erasure-plan";
import { createEmptyFragment, invalidateTrace, recordDeletion } from "./store-erasure";

/** Deletes the spans and answers of `project` from a trace that has spans of other projects too. */
async function eraseFromSharedTrace(db: Db, traceId: string, project: string): Promise<void> {
  const answers = (await selectAnswersOfTrace(db, traceId)).filter((row) => row.project === project);
  await deleteAnswers(db, answers);
  await changeCounts(db, [], answers);
  await addToTotal(db, "answers", -answers.length);
  const fragments = await selectFragments(db, traceId);
  await clearProjectFragments(db, traceId, project, createEmptyFragment());
  await invalidateTrace(db, traceId, fragments.length, fragments[0]!.receivedAt);
}

/**
 * Deletes one batch of the traces of `project`, and after the last one all its other data. Returns the `since` of the
 * next batch, or null once the project is deleted.
 */
export async function eraseProjectBatch(db: Db, project: string, since: number): Promise<number | null> {
  lockAllWrites(db);
  const { traceIds, next } = await selectProjectTraceBatch(db, project, since);
  const ownTraceIds: string[] = [];
  for (const traceId of traceIds) {
    if ((await listTraceProjects(db, traceId)).some((name) => name !== project))
      await eraseFromSharedTrace(db, traceId, project);
    else ownTraceIds.push(traceId);
  }
  await deleteTraceRows(db, ownTraceIds, false);
  if (next === null) await deleteProjectRows(db, project);
  if (next === null && project === DEMO_PROJECT) await endDemo(db, "deleted");
  await recordDeletion(db);
  return next;
}
