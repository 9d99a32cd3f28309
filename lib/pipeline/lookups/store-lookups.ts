import { upsertAnswer, selectAnswer } from "@/db/answers";
import { selectChunks } from "@/db/chunks";
import type { Db } from "@/db/db";
import { dequeueJob, type JobRow } from "@/db/jobs";
import { enqueueLookup, getUrgency, type LookupStage } from "@/db/lookups";
import { incrementRevision } from "@/db/settings";
import { lockTraces } from "@/db/transaction";
import { buildAnswerRow } from "@/lib/pipeline/traces/answer-rows";
import type { Lookup } from "@/lib/diagnosis/lookup";

export interface LookupResult {
  due: JobRow;
  /** Null if there was nothing to look up. The stored look-up is then left unchanged. */
  lookup: Lookup | null;
  nextStage?: LookupStage;
}

export async function storeLookups(db: Db, results: LookupResult[]): Promise<void> {
  await lockTraces(
    db,
    results.map(({ due }) => due.traceId),
  );
  let hasVisibleChange = false;
  for (const { due: entry, lookup, nextStage } of results) {
    const row = (await dequeueJob(db, entry)) && lookup && (await selectAnswer(db, entry.id));
    if (!row) continue;
    // The chunk may have been deleted since the look-up read it.
    if (lookup.quoted && !(await selectChunks(db, row.project, [lookup.quoted])).length) {
      await enqueueLookup(db, row, "again");
      continue;
    }
    const updatedRow = await buildAnswerRow(db, { ...row, lookup });
    await upsertAnswer(db, updatedRow, row);
    if (nextStage) await enqueueLookup(db, row, getUrgency(entry), nextStage);
    hasVisibleChange ||= updatedRow.fix !== row.fix || lookup.finding?.message !== row.lookup?.finding?.message;
  }
  if (hasVisibleChange) await incrementRevision(db);
}

/** Clears the look-ups of `answerIds`, and queues a new one for each answer that needs it. */
export async function clearLookups(db: Db, answerIds: string[]): Promise<void> {
  for (const id of answerIds) {
    const row = await selectAnswer(db, id);
    if (row) await upsertAnswer(db, await buildAnswerRow(db, { ...row, lookup: null }), row);
  }
  await incrementRevision(db);
}
