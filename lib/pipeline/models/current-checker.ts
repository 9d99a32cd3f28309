import { countAnswersByDimension } from "@/db/counts";
import type { Db } from "@/db/db";
import { getSetting } from "@/db/settings";
import { formatCheckerId, isOtherModelVersion, MODEL_CHECKER } from "@/lib/diagnosis/checker-id";
import { formatProjectVersion, readRefit } from "@/lib/pipeline/refit/refit-setting";
import { LEXICAL_CHECKER } from "@/lib/pipeline/views/filter";

/** The checker id that the local model now gives the answers of `project`. Undefined if the model has never run. */
export async function getCurrentCheckerId(db: Db, project: string): Promise<string | undefined> {
  const modelVersion = await getSetting(db, "modelVersion");
  if (modelVersion === undefined) return undefined;
  const checkerVersion = formatProjectVersion(modelVersion, await readRefit(db, project, modelVersion));
  return formatCheckerId({ checker: MODEL_CHECKER, checkerVersion });
}

/** Counts the stored answers that the current version of the local model has yet to diagnose. */
export async function countModelBacklog(db: Db, scope: { project?: string; release?: string } = {}): Promise<number> {
  let waitingCount = 0;
  for (const { project, checker, answers } of await countAnswersByDimension(db, { ...scope, expired: false }, [
    "project",
    "checker",
  ]))
    if (checker === LEXICAL_CHECKER || isOtherModelVersion(checker, await getCurrentCheckerId(db, project)))
      waitingCount += answers;
  return waitingCount;
}
