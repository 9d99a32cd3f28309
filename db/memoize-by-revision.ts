import { LRUCache } from "lru-cache";
import type { Db } from "./db";
import { getTotals } from "./settings";

/** Memoizes `read` until the store's `revision` changes. Callers must not mutate a result. */
export function memoizeByRevision<Args extends unknown[], Result extends object | string>(
  read: (db: Db, ...args: Args) => Promise<Result>,
): (db: Db, ...args: Args) => Promise<Result> {
  const caches = new WeakMap<Db, { revision: number; results: LRUCache<string, Result> }>();
  return async (db, ...args) => {
    const { revision } = await getTotals(db);
    if (caches.get(db)?.revision !== revision) caches.set(db, { revision, results: new LRUCache({ max: 20 }) });
    const { results } = caches.get(db)!;
    const key = JSON.stringify(args);
    const result = results.get(key) ?? (await read(db, ...args));
    results.set(key, result);
    return result;
  };
}
