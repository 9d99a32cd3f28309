import { randomInt } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { count, min } from "drizzle-orm";
import { createPreparedQuery, type Db } from "./db";
import { isPostgres } from "./engine";
import { counterDeltas } from "./schema";
import {
  createDeferredWrite,
  flushWithoutWaiting,
  getConcurrentTransaction,
  lockCounters,
  type BatchWrite,
} from "./transaction";

// Counters are the rows that all traces share, so only the holder of `lockCounters` changes them. A batch of analyses
// that finds the lock taken appends its changes to `counter_deltas` instead, and the next holder applies them first.

/** With this many rows in `counter_deltas`, a batch of analyses waits for the lock, which bounds the next merge. */
const MAX_DELTA_COUNT = 64;

/** `counter_deltas.changes` is a list of these. A row may outlive an upgrade, so the format of an item must not change. */
interface CounterChange {
  name: string;
  item: unknown;
}

interface CounterWrite<Item> {
  /** The result must not depend on the order of the items. */
  apply: BatchWrite<Item>;
  /** Removes from `item` what `apply` does not read, before it is stored. */
  compact?: (db: Db, item: Item) => Item | Promise<Item>;
}

const writesByName = new Map<string, CounterWrite<unknown>>();

const deleteDeltas = createPreparedQuery((db) => db.delete(counterDeltas).returning());
const selectSummary = createPreparedQuery((db) =>
  db.select({ deltaCount: count(), oldestStartedAt: min(counterDeltas.startedAt) }).from(counterDeltas),
);

export async function summarizeCounterDeltas(db: Db): Promise<{ deltaCount: number; oldestStartedAt: number | null }> {
  return isPostgres ? (await selectSummary(db).execute())[0]! : { deltaCount: 0, oldestStartedAt: null };
}

async function takeStoredChanges(db: Db): Promise<CounterChange[]> {
  return (await deleteDeltas(db).execute()).flatMap(({ changes }) => deserialize(changes) as CounterChange[]);
}

async function applyChanges(db: Db, changes: CounterChange[]): Promise<void> {
  for (const [name, group] of Map.groupBy(changes, (change) => change.name))
    await writesByName.get(name)!.apply(
      db,
      group.map(({ item }) => item),
    );
}

const applyOrStoreChanges = createDeferredWrite<CounterChange>(async (db, changes) => {
  const transaction = getConcurrentTransaction(db);
  if (!transaction) return await applyChanges(db, changes);
  if (await lockCounters(db)) return await applyChanges(db, [...(await takeStoredChanges(db)), ...changes]);
  for (const change of changes)
    change.item = (await writesByName.get(change.name)!.compact?.(db, change.item)) ?? change.item;
  // The clock counts milliseconds, so two nodes would often choose the same key, and one would have to retry.
  const startedAt = transaction.startedAt - randomInt(1000);
  await db.insert(counterDeltas).values({ startedAt, changes: serialize(changes) });
});

/** Returns a deferred write of counters. `name` is stored with its items. */
export function createCounterWrite<Item>(
  name: string,
  write: CounterWrite<Item>,
): (db: Db, item: Item) => Promise<void> {
  writesByName.set(name, write as CounterWrite<unknown>);
  return (db, item) => applyOrStoreChanges(db, [{ name, item }]);
}

/** Runs the transaction's deferred writes. If another node is updating the counters, it stores their changes as a delta. */
export async function flushCounters(db: Db): Promise<void> {
  if ((await summarizeCounterDeltas(db)).deltaCount >= MAX_DELTA_COUNT) await lockCounters(db);
  await flushWithoutWaiting(db);
}

/** Applies the stored deltas, unless another node is updating the counters. */
export async function applyCounterDeltas(db: Db): Promise<void> {
  await flushWithoutWaiting(db);
  if (await lockCounters(db)) await applyChanges(db, await takeStoredChanges(db));
}

/** Call this first in every transaction, so that one with no concurrent writer reads and deletes exact counters. */
export async function applyDeltasIfExclusive(db: Db): Promise<void> {
  if (isPostgres && !getConcurrentTransaction(db)) await applyCounterDeltas(db);
}
