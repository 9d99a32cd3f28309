import { selectCheckersAfter } from "@/db/answers";
import type { Db } from "@/db/db";
import { enqueueJob } from "@/db/jobs";
import { getSetting, incrementRevision, setSetting } from "@/db/settings";
import { isOtherModelVersion } from "@/lib/diagnosis/checker-id";
import { refreshAnswerRows } from "@/lib/pipeline/traces/answer-rows";
import { getCurrentCheckerId } from "./current-checker";

const BATCH_SIZE = 500;

/** Call this in the transaction that changes the result of `getCurrentCheckerId` for any project. */
export async function restartOutdatedScan(db: Db): Promise<void> {
  await setSetting(db, "outdatedScan", { after: "" });
  await enqueueJob(db, "outdatedScan");
  await incrementRevision(db);
}

export async function storeModelVersion(db: Db, modelVersion: string): Promise<void> {
  await setSetting(db, "modelVersion", modelVersion);
  await restartOutdatedScan(db);
}

/** Queues the answers of the next batch that another version of the model diagnosed. Returns true if more remain. */
export async function queueOutdatedAnswers(db: Db): Promise<boolean> {
  const after = (await getSetting(db, "outdatedScan"))?.after ?? null;
  if (after === null) return false;
  const rows = await selectCheckersAfter(db, after, BATCH_SIZE);
  for (const [project, projectRows] of Map.groupBy(rows, (row) => row.project)) {
    const currentId = await getCurrentCheckerId(db, project);
    const outdatedRows = projectRows.filter(({ checker }) => isOtherModelVersion(checker, currentId));
    for (const traceId of new Set(outdatedRows.map((row) => row.traceId))) await refreshAnswerRows(db, traceId);
  }
  await setSetting(db, "outdatedScan", { after: rows[BATCH_SIZE - 1]?.id ?? null });
  return rows.length === BATCH_SIZE;
}
