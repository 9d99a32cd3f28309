import { and, gt, gte, notInArray, type SQL } from "drizzle-orm";
import type { ScopedFilter } from "@/lib/pipeline/views/filter";
import { matchesDimensions } from "./counts";
import type { Db } from "./db";
import { buildBlindReviewJoin } from "./reviews";
import { answers, isInSampleIndex, computeSampleHash, reviews } from "./schema";

const sampleHash = computeSampleHash(answers.at).mapWith(Number);

/**
 * Selects the next answers with no blind review, in a deterministic pseudorandom order. A reviewer therefore cannot
 * redraw the sample, and later answers are sampled at the same rate.
 */
export async function selectBlindSample(
  db: Db,
  filter: ScopedFilter & { project: string },
  { after, limit }: { after: number; limit: number },
): Promise<{ at: number; sampleHash: number }[]> {
  const reviewedTimestamps = db
    .select({ at: answers.at })
    .from(reviews)
    .crossJoin(answers)
    .where(buildBlindReviewJoin(filter.project));
  const selectWhere = async (condition?: SQL): Promise<{ at: number; sampleHash: number }[]> =>
    await db
      .select({ at: answers.at, sampleHash })
      .from(answers)
      .where(
        and(
          condition,
          matchesDimensions(answers, filter),
          gt(sampleHash, after),
          notInArray(answers.at, reviewedTimestamps),
        ),
      )
      .orderBy(sampleHash)
      .limit(limit);
  // The range on `environment` is always true. It makes the planner prefer the partial index to that of all releases.
  const indexedRows = await selectWhere(and(isInSampleIndex(answers.at), gte(answers.environment, "")));
  return indexedRows.length === limit ? indexedRows : await selectWhere();
}
