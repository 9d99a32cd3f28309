import { selectAnswersBefore, updateAnswerCost } from "@/db/answer-costs";
import type { Db } from "@/db/db";
import { enqueueJob } from "@/db/jobs";
import { getSetting, incrementRevision, setSetting } from "@/db/settings";
import { changeUsageCounts } from "@/db/usage-counts";
import { computeStoredCost } from "./prices-setting";

const BATCH_SIZE = 200;

/** Call this in the transaction that changes the prices of any project. */
export async function restartRepricing(db: Db): Promise<void> {
  await setSetting(db, "repricingScan", { before: Number.MAX_SAFE_INTEGER });
  await enqueueJob(db, "repricingScan");
}

/** Applies the current prices to the next batch of answers, newest first. Returns true if more remain. */
export async function repriceAnswers(db: Db): Promise<boolean> {
  const before = (await getSetting(db, "repricingScan"))?.before;
  if (!before) return false;
  const rows = await selectAnswersBefore(db, before, BATCH_SIZE);
  const repricedRows = [];
  const previousRows = [];
  for (const row of rows) {
    const cost = await computeStoredCost(db, row);
    if (cost === row.cost) continue;
    await updateAnswerCost(db, { ...row, cost });
    repricedRows.push({ ...row, cost });
    previousRows.push(row);
  }
  await changeUsageCounts(db, repricedRows, previousRows);
  await setSetting(db, "repricingScan", { before: rows[BATCH_SIZE - 1]?.at ?? null });
  if (repricedRows.length > 0) await incrementRevision(db);
  return rows.length === BATCH_SIZE;
}
