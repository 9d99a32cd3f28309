import { LRUCache } from "lru-cache";
import { countQueueLengths, type QueueLengths } from "@/db/queue-lengths";
import type { Runtime } from "@/lib/server/runtime";

/** Longer queues are counted by the background thread, so that the cost to the UI's thread has a bound. */
export const MAX_INLINE_COUNT = 10_000;

const countCache = new LRUCache<Runtime["reports"], QueueLengths>({
  max: 1,
  ttl: 2000,
  fetchMethod: (reports) => reports.countQueueLengths(),
});

/**
 * Exact for a short queue, and up to 2 s old for a long one. With `allowStale`, a cached count of any age is returned.
 */
export async function getBacklog(
  { db, reports }: Pick<Runtime, "db" | "reports">,
  allowStale: boolean,
): Promise<QueueLengths> {
  const queueLengths = await countQueueLengths(db, MAX_INLINE_COUNT);
  for (const name of Object.keys(queueLengths) as (keyof QueueLengths)[])
    if (queueLengths[name] === MAX_INLINE_COUNT)
      queueLengths[name] = Math.max(MAX_INLINE_COUNT, (await countCache.forceFetch(reports, { allowStale }))[name]);
  return queueLengths;
}
