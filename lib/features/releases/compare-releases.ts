import { authorizeAction, authorizeAnswer, authorizeFilter } from "@/lib/features/auth/authorize";
import { areModelsAvailable } from "@/lib/diagnosis/model/models-state";
import { AppError } from "@/lib/shared/errors";
import { countModelBacklog } from "@/lib/pipeline/models/current-checker";
import type { PromptVersionChange, ReleaseDifferences } from "./differences-response";
import { resolvePair, type PairQuery } from "./pair";
import type { ReleaseComparison } from "./responses";

export async function compareReleases(query: PairQuery): Promise<ReleaseComparison> {
  const { db, reports, filter } = await authorizeFilter({ project: query.project });
  return await reports.measurePair(await resolvePair(db, query, filter.projects));
}

/** What differed between the two releases, from a bounded sample of each. */
export async function explainComparison({
  pair,
  verdict,
  checker,
  checkerId,
  causes,
  llm,
}: ReleaseComparison): Promise<ReleaseDifferences> {
  const { reports } = await authorizeAction("read", pair.project);
  return await reports.findDifferences(pair, { verdict, checker, checkerId, causes, llm });
}

/**
 * Moves both releases to the front of the model queue, behind complaints only. Returns how many of their answers are
 * pending.
 */
export async function prioritizeReleasePair(query: PairQuery & { project: string }): Promise<{ answers: number }> {
  const { db, writer, models } = await authorizeAction("review", query.project);
  const { project, baseline, candidate } = await resolvePair(db, query, undefined);
  if (!areModelsAvailable(models()))
    throw new AppError("failed_precondition", "The model is not running on this server.");
  await writer.prioritizeReleases(project, [baseline, candidate]);
  let answers = 0;
  for (const release of new Set([baseline, candidate])) answers += await countModelBacklog(db, { project, release });
  return { answers };
}

export async function getPromptChange(answerId: string): Promise<{ change: PromptVersionChange | null } | null> {
  const context = await authorizeAnswer("read", answerId);
  return context && { change: await context.reports.findPromptChange(context.row) };
}
