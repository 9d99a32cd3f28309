import type { AnswerRow } from "@/db/answers";
import { insertAuditEntry } from "@/db/audit";
import { setCaseSourceUser } from "@/db/case-sources";
import { selectChunksByPrefix } from "@/db/chunks";
import type { Db } from "@/db/db";
import { deleteTraceRows, replaceFragment, selectTraceIdsByPrefix } from "@/db/delete-traces";
import { renameDocument } from "@/db/documents";
import { deleteRunRows, selectRunsOfTraces, setResultUser, updateRunSummary } from "@/db/eval-runs";
import { addExpiredAnswers, pruneExpiredAnswers } from "@/db/expired-answers";
import { deleteVotes } from "@/db/feedback";
import { insertFragments, insertTexts } from "@/db/fragments";
import { requeueTrace } from "@/db/analysis-jobs";
import { omitReviewedTraces } from "@/db/retention";
import { incrementRevision, setSetting } from "@/db/settings";
import { runCompactionStep } from "@/db/space";
import { sweepMarkedTexts } from "@/db/texts";
import { lockAllWrites } from "@/db/transaction";
import { formatDocumentName, getDocumentKey } from "@/lib/assembly/chunk-keys";
import { isEvalTrace } from "@/lib/assembly/eval-trace";
import { unpackChunkUsage } from "@/lib/diagnosis/chunk-usage";
import { removeChunkUsage } from "@/lib/pipeline/documents/chunk-usage";
import { summarizeRun } from "@/lib/features/evals/run-reports";
import { packFragment, type Fragment } from "@/lib/ingest/otlp/fragment";
import { NO_PROJECT } from "@/lib/ingest/otlp/pack-batch";
import { endDemo } from "@/lib/features/projects/demo";
import { loadFragments } from "@/lib/pipeline/traces/load-trace";
import { refreshAnswerRows } from "@/lib/pipeline/traces/answer-rows";
import type { VoteErasureTarget } from "@/lib/pipeline/views/erasure";
import { DEMO_PROJECT, DEMO_TRACE_PREFIX } from "@/lib/shared/demo-project";
import { removeUserScores } from "./remove-user-scores";

/** Schedules the purge of deleted data from the disk. */
export async function recordDeletion(db: Db): Promise<void> {
  await setSetting(db, "lastDeletionAt", Date.now());
  await incrementRevision(db);
}

/** A document with no title is named after the text of its first chunk, which may have been deleted. */
async function refreshDocumentNames(db: Db, deleted: AnswerRow[]): Promise<void> {
  const documents = new Map<string, string>();
  for (const { project, uses } of deleted)
    for (const key of unpackChunkUsage(uses).keys()) documents.set(getDocumentKey(key), project);
  for (const [key, project] of documents) {
    const [remainingChunk] = await selectChunksByPrefix(db, project, key, 1);
    if (remainingChunk) await renameDocument(db, project, key, formatDocumentName(remainingChunk));
  }
}

async function deleteTraces(db: Db, traceIds: string[], isExpiry: boolean): Promise<AnswerRow[]> {
  // A trace may have been reviewed since retention picked it.
  const deleted = await deleteTraceRows(db, isExpiry ? await omitReviewedTraces(db, traceIds) : traceIds, isExpiry);
  for (const row of deleted) if (row.userId !== null) await setCaseSourceUser(db, row);
  await removeChunkUsage(db, deleted);
  await refreshDocumentNames(db, deleted);
  await recordDeletion(db);
  return deleted;
}

/** An eval run is summarised again without these traces' results, and deleted if it has no others. */
export async function eraseTraces(db: Db, traceIds: string[]): Promise<void> {
  const runs = await selectRunsOfTraces(db, traceIds);
  await deleteTraces(db, traceIds, false);
  for (const { project, id } of runs) {
    const summary = await summarizeRun(db, project, id);
    await (summary ? updateRunSummary(db, project, id, summary) : deleteRunRows(db, project, id));
  }
}

/** Releases keep their totals, and eval runs their results. */
async function expireTraces(db: Db, traceIds: string[]): Promise<void> {
  const deleted = await deleteTraces(db, traceIds, true);
  await addExpiredAnswers(db, deleted);
  for (const row of deleted) if (row.userId !== null && isEvalTrace(row.traceId)) await setResultUser(db, row);
}

async function eraseDemo(db: Db): Promise<void> {
  await eraseTraces(db, await selectTraceIdsByPrefix(db, DEMO_PROJECT, DEMO_TRACE_PREFIX));
  await endDemo(db, "deleted");
}

export const createEmptyFragment = (): Fragment => packFragment(Buffer.alloc(0), [], new Map(), "scores");

/** Queues a trace whose fragments were changed. An empty fragment increments its `revision`, so that a running analysis cannot restore deleted data. */
export async function invalidateTrace(db: Db, traceId: string, revision: number, receivedAt: number): Promise<void> {
  const fragment = { ...createEmptyFragment(), traceId, seq: revision + 1, project: NO_PROJECT, receivedAt };
  await insertFragments(db, [{ ...fragment, spanIds: [], hasRoot: false }]);
  await requeueTrace(db, traceId);
}

/** Removes a user's scores from a stored trace. Returns whether there were any. */
async function eraseScores(db: Db, { traceId, pins }: VoteErasureTarget, userId: string): Promise<boolean> {
  const { fragments, texts } = await loadFragments(db, traceId);
  let hasErased = false;
  for (const fragment of fragments) {
    const replacement = removeUserScores(fragment, texts, userId, pins);
    if (!replacement) continue;
    await replaceFragment(db, traceId, fragment, replacement);
    await insertTexts(db, fragment.project, new Map(replacement.textKeys.map((key) => [key, texts.get(key)!])));
    hasErased = true;
  }
  if (!hasErased) return false;
  await invalidateTrace(db, traceId, fragments.length, fragments[0]!.receivedAt);
  return true;
}

/** Returns the number of traces in which something was deleted. */
export async function eraseVotes(db: Db, targets: VoteErasureTarget[], userIds: string[]): Promise<number> {
  lockAllWrites(db);
  const erased = new Set<string>();
  for (const target of targets) {
    for (const userId of userIds) {
      if (await eraseScores(db, target, userId)) erased.add(target.traceId);
      if (await deleteVotes(db, target.traceId, userId, target.pins)) erased.add(target.traceId);
    }
  }
  for (const traceId of erased) await refreshAnswerRows(db, traceId);
  await recordDeletion(db);
  return erased.size;
}

const markPurged = (db: Db, since: number): Promise<void> => setSetting(db, "lastPurgedDeletionAt", since);

export const privacyWrites = {
  eraseTraces,
  expireTraces,
  eraseDemo,
  pruneExpiredAnswers,
  sweepMarkedTexts,
  runCompactionStep,
  markPurged,
  insertAuditEntry,
};
