import { setImmediate } from "node:timers/promises";
import { selectStaleQuotes } from "@/db/stale-quotes";
import { getSetting } from "@/db/settings";
import { selectMarkedTexts, scanTextReferences } from "@/db/texts";
import type { JobContext } from "@/lib/server/job";

const MAX_MARKED_TEXTS = 200_000;
const WRITE_BATCH_SIZE = 2000;

/** Deletes the marked texts that nothing references. Returns true if there may be more. */
async function sweepTexts({ db, writer, signal }: JobContext): Promise<boolean> {
  const markedTexts = await selectMarkedTexts(db, MAX_MARKED_TEXTS);
  const unreferencedKeys = new Set(markedTexts.map(({ project, key }) => key + project));
  for await (const page of scanTextReferences(db)) {
    signal.throwIfAborted();
    for (const { project, keys } of page) for (const key of keys) unreferencedKeys.delete(key + project);
    if (!unreferencedKeys.size) break;
    await setImmediate();
  }
  const checkedTexts = markedTexts.map((text) => ({ ...text, used: !unreferencedKeys.has(text.key + text.project) }));
  while (checkedTexts.length) await writer.sweepMarkedTexts(checkedTexts.splice(0, WRITE_BATCH_SIZE));
  return markedTexts.length === MAX_MARKED_TEXTS;
}

/** After a deletion, removes the remaining copies of the data from the disk and reclaims the space. */
export async function purgeDeletedData(context: JobContext): Promise<void> {
  const { db, writer, signal } = context;
  const lastDeletionTime = await getSetting(db, "lastDeletionAt");
  if (lastDeletionTime === undefined || lastDeletionTime === (await getSetting(db, "lastPurgedDeletionAt"))) return;
  const staleAnswerIds = await selectStaleQuotes(db);
  while (staleAnswerIds.length) await writer.clearLookups(staleAnswerIds.splice(0, WRITE_BATCH_SIZE / 10));
  await writer.deleteStaleQuoteReplays();
  while (await sweepTexts(context));
  for (let isFirstStep = true; await writer.runCompactionStep(isFirstStep); isFirstStep = false)
    signal.throwIfAborted();
  if (await writer.checkpoint()) await writer.markPurged(lastDeletionTime);
}
