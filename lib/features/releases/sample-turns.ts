import { LRUCache } from "lru-cache";
import type { Db } from "@/db/db";
import { selectLabelValues } from "@/db/label-counts";
import { selectTurns, type ReleaseScope, type ConversationTurn } from "@/db/release-samples";
import { memoizeByRevision } from "@/db/memoize-by-revision";
import { estimateVarianceInflation, type VarianceInflation } from "./conversations";

export const MAX_SAMPLED_TURNS = 2000;
const MAX_SAMPLED_RELEASES = 10;

type EnvironmentScope = Pick<ReleaseScope, "project" | "environment">;

/** A few more answers barely change the estimate from a full sample, which costs more than the counts. */
const fullSampleEstimates = new LRUCache<string, VarianceInflation>({ max: 100, ttl: 20_000 });

async function selectSampleTurns(db: Db, scope: EnvironmentScope): Promise<ConversationTurn[]> {
  const turns: ConversationTurn[] = [];
  for (const { value: release } of await selectLabelValues(db, { ...scope, label: "release" }, MAX_SAMPLED_RELEASES)) {
    if (turns.length >= MAX_SAMPLED_TURNS) break;
    turns.push(...(await selectTurns(db, { ...scope, release }, MAX_SAMPLED_TURNS - turns.length)));
  }
  return turns;
}

/**
 * Estimates the design effects of an environment. They depend on no filter, and change only with the store's revision,
 * so that a rate has the same interval on every page.
 */
export const sampleInflation = memoizeByRevision(
  async (db: Db, scope: EnvironmentScope): Promise<VarianceInflation> => {
    const key = JSON.stringify([scope.project, scope.environment]);
    const recentEstimate = fullSampleEstimates.get(key);
    if (recentEstimate) return recentEstimate;
    const turns = await selectSampleTurns(db, scope);
    const estimate = estimateVarianceInflation(turns);
    if (turns.length === MAX_SAMPLED_TURNS) fullSampleEstimates.set(key, estimate);
    return estimate;
  },
);
