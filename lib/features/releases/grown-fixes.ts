import { LRUCache } from "lru-cache";
import type { Db } from "@/db/db";
import type { Cause } from "@/lib/diagnosis/diagnosis";
import { buildFixGroups } from "@/lib/features/fixes/fix-groups";
import type { FixGroup } from "@/lib/features/fixes/responses";
import { convertUnsetToNull } from "@/lib/pipeline/views/filter";
import type { GrownFix } from "./differences-response";
import type { ReleasePair } from "./pair";
import { mapSides } from "./verdicts";

const MAX_CANDIDATE_GROUPS = 30;
const MAX_LISTED_GROUPS = 6;
/**
 * Cached, because the fix list is counted from the answer rows, and an open page repeats the request after each new
 * answer.
 */
const CACHE_TTL_MS = 30_000;
const groupCache = new LRUCache<string, FixGroup[]>({ max: 20, ttl: CACHE_TTL_MS });
const MIN_CACHED_DURATION_MS = 100;

/** Finds the groups of `causes` whose share of answers grew most from the baseline to the candidate. */
export async function findGrownFixes(db: Db, pair: ReleasePair, causes: Cause[]): Promise<GrownFix[]> {
  const { project, environment, candidate: release } = pair;
  const key = JSON.stringify([project, environment, release]);
  const startTime = performance.now();
  const items =
    groupCache.get(key) ??
    (await buildFixGroups(db, { project, environment, release, limit: MAX_CANDIDATE_GROUPS, releaseLimit: Infinity }))
      .items;
  if (performance.now() - startTime > MIN_CACHED_DURATION_MS) groupCache.set(key, items);
  return items
    .filter((group) => causes.includes(group.cause))
    .map(({ id, cause, title, releases }) => {
      const sides = mapSides(pair, (name) => releases.find((entry) => entry.release === convertUnsetToNull(name)));
      const shares = mapSides(sides, (side) => (side ? side.answers / side.of : 0));
      const fix = { id, cause, title, ...mapSides(sides, (side) => side?.answers ?? 0) };
      return { fix, growth: shares.candidate - shares.baseline };
    })
    .filter(({ growth }) => growth > 0)
    .sort((a, b) => b.growth - a.growth)
    .slice(0, MAX_LISTED_GROUPS)
    .map(({ fix }) => fix);
}
