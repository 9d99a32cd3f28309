import type { AnswerRow } from "@/db/answers";
import type { Db } from "@/db/db";
import { selectDocument } from "@/db/documents";
import { selectAnswerSummaries } from "@/db/list-answers";
import { sumBy } from "@/lib/shared/stats/summaries";

export type ReleaseCount = Pick<AnswerRow, "environment" | "release"> & { answers: number; firstAt: number };

/** With this many expected retrievals, observing none has a probability of about 1 in 20. */
const MIN_EXPECTED_RETRIEVALS = 3;
/** More than one retrieval is checked, because the first ones may come from the release that is being replaced. */
const MAX_CHECKED_RETRIEVALS = 50;

/** Whether earlier releases retrieved a document often, and the answer's release never has. */
export async function hasStoppedRetrieving(
  db: Db,
  row: AnswerRow,
  documentKey: string,
  releases: ReleaseCount[],
): Promise<boolean> {
  const { project, environment } = row;
  const release = releases.find(
    (candidate) => candidate.environment === environment && candidate.release === row.release,
  );
  const document = await selectDocument(db, project, documentKey);
  if (!release || !document || document.firstAt >= release.firstAt) return false;
  const otherAnswerCount = sumBy(releases, ({ answers }) => answers) - release.answers;
  if (otherAnswerCount === 0 || (document.retrieved / otherAnswerCount) * release.answers < MIN_EXPECTED_RETRIEVALS)
    return false;
  const page = { after: release.firstAt - 1, limit: MAX_CHECKED_RETRIEVALS };
  const laterAnswers = await selectAnswerSummaries(db, { project, environment, document: documentKey }, page);
  return !laterAnswers.some((answer) => answer.release === row.release);
}
