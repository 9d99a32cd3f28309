import { LRUCache } from "lru-cache";
import { selectCompleteRollupToken } from "@/db/attribute-rollups";
import type { Db } from "@/db/db";
import {
  countFixAnswers,
  countFixAnswersByDay,
  countFixUsers,
  selectFixTimestamps,
  type FixScope,
  type FixGroupCount,
} from "@/db/fixes";
import { getSetting, getTotals } from "@/db/settings";
import { isMetadataKey } from "@/lib/pipeline/views/filter";
import { sumBy } from "@/lib/shared/stats/summaries";
import type { FixGroup } from "./responses";

export const HISTORY_DAYS = 14;
const DAY_US = 86_400_000_000;

export type GroupDescription = Pick<FixGroup, "cause" | "kind" | "title" | "advice" | "chunk" | "parts">;

interface FailureCounts {
  /** Each group's answer counts in every release, regardless of `scope.release`. */
  countsByGroup: Map<string, FixGroupCount[]>;
  /** Each group's answer count on each of the last `HISTORY_DAYS` days, regardless of `scope.release`. */
  daysByGroup: Map<string, number[]>;
  usersByGroup: Map<string, number>;
  /** Filled by the caller with the groups that it has described, so that those are cached with the counts. */
  descriptions: Map<string, GroupDescription>;
}

/** Above this many answers, counting is too slow to repeat at each live update of a page. */
export const MIN_CACHED_ANSWER_COUNT = 20_000;
/** How long cached counts are used after the data has changed. */
export const MAX_CACHE_AGE_MS = 20_000;
const failureCountCache = new LRUCache<string, { failures: FailureCounts; revision: number; countedAt: number }>({
  max: 32,
});

/** Replaces a metadata filter with its rollup token or its failures, so that the text index is read at most once. */
async function resolveMetadataFilter(db: Db, scope: FixScope): Promise<FixScope> {
  if (!Object.keys(scope).some(isMetadataKey)) return scope;
  const rollupToken = await selectCompleteRollupToken(db, scope);
  if (rollupToken) return { ...scope, rollupToken };
  return { ...scope, timestamps: await selectFixTimestamps(db, { ...scope, release: undefined }) };
}

export async function countFailures(
  db: Db,
  requestedScope: FixScope,
  maxAgeMs = MAX_CACHE_AGE_MS,
): Promise<FailureCounts> {
  const countedAt = Date.now();
  const firstDay = Math.floor((countedAt * 1000) / DAY_US) - HISTORY_DAYS + 1;
  // A title may quote a user, so an erasure invalidates the cache.
  const lastDeletionAt = await getSetting(db, "lastDeletionAt");
  const key = JSON.stringify([requestedScope, firstDay, lastDeletionAt], Object.keys(requestedScope).sort());
  const { revision } = await getTotals(db);
  const cached = failureCountCache.get(key);
  if (cached && (cached.revision === revision || countedAt - cached.countedAt < maxAgeMs)) return cached.failures;
  const scope = await resolveMetadataFilter(db, requestedScope);
  const allReleases = { ...scope, release: undefined };
  const usersByGroup = await countFixUsers(db, scope);
  const rows = await countFixAnswers(db, allReleases);
  const daysByGroup = new Map<string, number[]>();
  for (const { id, day, answers } of await countFixAnswersByDay(db, allReleases, firstDay * DAY_US))
    if (day - firstDay < HISTORY_DAYS)
      daysByGroup.getOrInsert(id, Array<number>(HISTORY_DAYS).fill(0))[day - firstDay] = answers;
  const countsByGroup = Map.groupBy(rows, ({ id }) => id);
  const failures = { countsByGroup, daysByGroup, usersByGroup, descriptions: new Map<string, GroupDescription>() };
  if (sumBy(rows, ({ answers }) => answers) > MIN_CACHED_ANSWER_COUNT && !scope.fix)
    failureCountCache.set(key, { failures, revision, countedAt });
  return failures;
}
