import type { AnswerRow } from "@/db/answers";
import { countAnswersByDimension } from "@/db/counts";
import type { Db } from "@/db/db";
import { selectLatestAnswers } from "@/db/release-samples";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import type { PromptVersionChange } from "./differences-response";
import { diffPrompts } from "./prompt-diff";
import { loadAnswerSamples } from "./answer-samples";
import { mapSidesAsync, type Sides } from "./verdicts";

const SAMPLE_SIZE = 30;

/** How an answer's prompt differs from the version that its route used before; null when there is none to read. */
export async function findPromptChange(
  db: Db,
  row: Pick<AnswerRow, "project" | "environment" | "route" | "release" | "promptVersion">,
): Promise<PromptVersionChange | null> {
  const scope = { project: row.project, environment: row.environment, route: row.route };
  const versionField = row.promptVersion === UNSET_LABEL ? "release" : "promptVersion";
  const versions = (await countAnswersByDimension(db, scope, ["promptVersion", "release"])).filter(
    (entry) => entry[versionField] !== UNSET_LABEL,
  );
  const previous = versions[versions.findIndex((entry) => entry[versionField] === row[versionField]) - 1];
  if (!previous) return null;
  const sides: Sides<Pick<AnswerRow, "promptVersion" | "release">> = { baseline: previous, candidate: row };
  const prompts = await mapSidesAsync(sides, async (side) => {
    const rows = await selectLatestAnswers(
      db,
      { ...scope, release: side.release, [versionField]: side[versionField] },
      SAMPLE_SIZE,
    );
    return (await loadAnswerSamples(db, rows)).map(({ prompt }) => prompt);
  });
  const lines = diffPrompts(prompts);
  return lines.length
    ? { of: versionField, baseline: previous[versionField], candidate: row[versionField], lines }
    : null;
}
