import type { Db } from "@/db/db";
import { setFixedGroup, setFixOwner, selectLatestFixes, countFixAnswers } from "@/db/fixes";
import { selectAnswerSummaries } from "@/db/list-answers";
import { incrementRevision } from "@/db/settings";
import { loadReleaseStartTimes } from "./release-totals";

/** Marks a group fixed as of the answers stored now, or removes the mark if `markedBy` is null. */
export async function storeFixedState(
  db: Db,
  project: string,
  id: string,
  markedBy: { actor: string | null } | null,
): Promise<void> {
  const rows = await countFixAnswers(db, { project, fix: id });
  if (rows.length === 0) return;
  const releaseStartTimes = await loadReleaseStartTimes(db, project);
  const [latest] = await selectAnswerSummaries(db, { project }, { limit: 1 });
  const releaseAt = Math.max(...rows.map(({ release }) => releaseStartTimes.get(release) ?? 0));
  // Capped at the current time, so that a sender's fast clock does not hide later answers.
  const answerAt = Math.max(Math.min(latest?.at ?? 0, Date.now() * 1000), ...rows.map(({ lastAt }) => lastAt));
  await setFixedGroup(db, project, id, markedBy && { project, id, ...markedBy, at: Date.now(), answerAt, releaseAt });
  await incrementRevision(db);
}

/** Sets the owner of a group, or removes it if `owner` is null. */
export async function storeFixOwner(db: Db, project: string, id: string, owner: string | null): Promise<void> {
  if ((await selectLatestFixes(db, { project, fix: id }, 1)).length === 0) return;
  await setFixOwner(db, project, id, owner);
  await incrementRevision(db);
}
