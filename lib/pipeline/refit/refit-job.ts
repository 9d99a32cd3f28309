import { hash } from "node:crypto";
import { countAnswersByDimension } from "@/db/counts";
import type { Db } from "@/db/db";
import { type LabelledAnswer, selectLabelledAnswers } from "@/db/labelled-answers";
import { readSettings } from "@/db/project-settings";
import { getSetting } from "@/db/settings";
import { formatCheckerId, MODEL_CHECKER } from "@/lib/diagnosis/checker-id";
import type { Job } from "@/lib/server/job";
import { evaluateRefit } from "./evaluate-refit";
import { loadLabels } from "./load-labels";
import { readRefit, type Refit, refitSetting } from "./refit-setting";

/** For each source of labels. */
const MAX_LABEL_COUNT = 2500;
/** The next attempt waits for this many new labels, as a share of those of the last attempt. */
const MIN_NEW_LABEL_SHARE = 0.1;

function isRefitDue(previous: Refit | undefined, labelledAnswers: LabelledAnswer[]): boolean {
  const { answerCount = 0, attemptedAt = 0 } = previous ?? {};
  // An old label also becomes usable when the model reaches its answer, and that shows only in the count.
  const newCount = Math.max(
    Math.abs(labelledAnswers.length - answerCount),
    labelledAnswers.filter(({ labelledAt }) => labelledAt > attemptedAt).length,
  );
  // With too few labels nothing is fitted, so each new label may update the count of missing ones.
  return newCount > (previous?.report.state === "too_few_labels" ? 0 : MIN_NEW_LABEL_SHARE * answerCount);
}

/** Resolves to the refit to store for `project`, or to undefined if it has too few new labels. */
async function attemptRefit(
  db: Db,
  project: string,
  modelVersion: string,
  signal: AbortSignal,
): Promise<Refit | undefined> {
  const attemptedAt = Date.now();
  const previous = await readRefit(db, project, modelVersion);
  const checkerId = formatCheckerId({ checker: MODEL_CHECKER, checkerVersion: modelVersion });
  const labelledAnswers = await selectLabelledAnswers(db, project, checkerId, MAX_LABEL_COUNT);
  if (!isRefitDue(previous, labelledAnswers)) return undefined;
  const labels = await loadLabels(db, project, labelledAnswers);
  const { report, classifier } = await evaluateRefit(labels, previous?.adopted?.classifier, signal);
  const attempt = { modelVersion, attemptedAt, answerCount: labelledAnswers.length };
  if (!classifier) return { ...attempt, report, adopted: null };
  if (classifier === previous?.adopted?.classifier) return { ...previous, ...attempt };
  return { ...attempt, report, adopted: { hash: hash("sha256", JSON.stringify(classifier)).slice(0, 6), classifier } };
}

/** Refits the last layer of each project that has new labels, and deletes the refit of one that has no answers. */
export const refitJob: Job = {
  name: "refitting the last layer",
  everyMs: 60_000,
  async run({ db, writer, signal }) {
    const modelVersion = await getSetting(db, "modelVersion");
    if (modelVersion === undefined) return;
    const projects = (await countAnswersByDimension(db, {}, ["project"])).map(({ project }) => project);
    for (const project of (await readSettings(db, refitSetting)).keys())
      if (!projects.includes(project)) await writer.storeRefit(project, null);
    for (const project of projects) {
      const refit = await attemptRefit(db, project, modelVersion, signal);
      if (refit) await writer.storeRefit(project, refit);
    }
  },
};
