import { crc32 } from "node:zlib";
import { sql, type SQL } from "drizzle-orm";
import { executeStatement, type Db } from "./db";
import { isPostgres } from "./engine";
import { getMonotonicTimestamp } from "./timestamp";

/**
 * What a transaction may run concurrently with on PostgreSQL. SQLite has one writer, and ignores it.
 *
 * - `spans` stores spans. Two that race for one trace conflict on its key, and one is retried.
 * - `traces` changes the rows of the traces that it passes to `lockTraces`, and counters through `createCounterWrite`.
 * - `exclusive` runs concurrently with `spans` only.
 * - `all` runs alone.
 *
 * To prevent deadlocks, every transaction locks in this order: the mode's locks, traces, texts, jobs,
 * counters, commit order. One that needs a lock out of order is rolled back and restarted as `all`.
 */
export type LockMode = "spans" | "traces" | "exclusive" | "all";

const LOCKS: Record<LockMode, SQL> = {
  spans: sql`select pg_advisory_xact_lock_shared(7401, 1)`,
  traces: sql`select pg_advisory_xact_lock_shared(7401, 2)`,
  exclusive: sql`select pg_advisory_xact_lock(7401, 2)`,
  all: sql`select pg_advisory_xact_lock(7401, 2), pg_advisory_xact_lock(7401, 1)`,
};
/** Unique violation, deadlock, and the internal error as which Citus reports a unique violation in a bulk insert. */
const RETRYABLE_ERROR_CODES = ["23505", "40P01", "XX000"];
/** After this many attempts, the last one runs as `all`. */
const MAX_CONCURRENT_ATTEMPTS = 4;
/** PostgreSQL's lock table has 64 entries per connection by default, which all connections share. */
const MAX_TRACE_LOCKS = 600;

export type BatchWrite<Item> = (db: Db, items: Item[]) => Promise<void>;

interface TransactionState {
  lockMode: LockMode;
  /** In microseconds. */
  startedAt: number;
  traceLockKeys: Set<number>;
  hasCounterLock: boolean;
  waitsForCounterLock: boolean;
  deferredWrites: Map<BatchWrite<never>, unknown[]>;
}

const transactions = new WeakMap<Db, TransactionState>();

class LockEscalation extends Error {}

export function getConcurrentTransaction(db: Db): TransactionState | undefined {
  const state = transactions.get(db);
  return state?.lockMode === "traces" ? state : undefined;
}

/** Keeps other nodes from adding spans, and from any other write, until this transaction ends. */
export function lockAllWrites(db: Db): void {
  if ((transactions.get(db)?.lockMode ?? "all") !== "all") throw new LockEscalation();
}

/**
 * Call this before reading the rows that a write will change. `ids` are trace ids or answer ids. Only a transaction's
 * first call waits for its locks.
 */
export async function lockTraces(db: Db, ids: string[]): Promise<void> {
  const state = getConcurrentTransaction(db);
  if (!state) return;
  const keys = [...new Set(ids.map((id) => crc32(id.slice(0, 32)) | 0)).difference(state.traceLockKeys)];
  if (keys.length === 0) return;
  if (state.traceLockKeys.size + keys.length > MAX_TRACE_LOCKS) throw new LockEscalation();
  const canWait = state.traceLockKeys.size === 0 && state.waitsForCounterLock;
  const results = await db
    .select({ result: sql`${sql.raw(canWait ? "pg_advisory_xact_lock" : "pg_try_advisory_xact_lock")}(7402, key)` })
    .from(sql`unnest(cast(${sql.param(keys.sort((a, b) => a - b))} as integer[])) as key`);
  if (results.some(({ result }) => result === false)) throw new LockEscalation();
  for (const key of keys) state.traceLockKeys.add(key);
}

/** Locks the rows that all traces share until the commit. Returns false if the lock is taken after `flushWithoutWaiting`. */
export async function lockCounters(db: Db): Promise<boolean> {
  const state = getConcurrentTransaction(db);
  if (!state || state.hasCounterLock) return true;
  const lockFunction = sql.raw(state.waitsForCounterLock ? "pg_advisory_xact_lock" : "pg_try_advisory_xact_lock");
  const [row] = await db.select({ result: sql`result` }).from(sql`${lockFunction}(7401, 4) as result`);
  return (state.hasCounterLock = row!.result !== false);
}

async function runDeferredWrites(db: Db, { deferredWrites }: TransactionState): Promise<void> {
  for (const [write, items] of deferredWrites) await write(db, items as never[]);
  deferredWrites.clear();
}

/** Runs the deferred writes now. From here on, `lockCounters` does not wait. */
export async function flushWithoutWaiting(db: Db): Promise<void> {
  const state = getConcurrentTransaction(db);
  if (!state) return;
  state.waitsForCounterLock = false;
  await runDeferredWrites(db, state);
}

/**
 * For a check that spans traces: later reads see every transaction that got this lock earlier. Call it after
 * `flushWithoutWaiting`. Returns false if the transaction has no concurrent writer.
 */
export async function lockCommitOrder(db: Db): Promise<boolean> {
  if (!getConcurrentTransaction(db)) return false;
  await executeStatement(db, sql`select pg_advisory_xact_lock(7401, 6)`);
  return true;
}

/**
 * In a `traces` transaction, the returned function collects its items, and `write` gets them all just before the commit.
 * In any other, it calls `write` immediately.
 */
export function createDeferredWrite<Item>(write: BatchWrite<Item>): BatchWrite<Item> {
  return async (db, items) => {
    if (items.length === 0) return;
    const state = getConcurrentTransaction(db);
    if (!state) return await write(db, items);
    const pendingItems = state.deferredWrites.getOrInsert(write, []);
    for (const item of items) pendingItems.push(item);
  };
}

async function runAttempt<T>(db: Db, work: () => Promise<T>, lockMode: LockMode): Promise<T> {
  const state: TransactionState = {
    lockMode,
    startedAt: getMonotonicTimestamp(),
    traceLockKeys: new Set(),
    hasCounterLock: false,
    waitsForCounterLock: true,
    deferredWrites: new Map(),
  };
  await executeStatement(db, isPostgres ? sql`begin` : sql`begin immediate`);
  try {
    if (isPostgres) {
      transactions.set(db, state);
      await executeStatement(db, LOCKS[lockMode]);
    }
    const result = await work();
    await runDeferredWrites(db, state);
    await executeStatement(db, sql`commit`);
    return result;
  } catch (error) {
    // Some failures, such as a full disk, have rolled back already.
    await executeStatement(db, sql`rollback`).catch(() => {});
    throw error;
  } finally {
    transactions.delete(db);
  }
}

/** `work` may run more than once. The connection must have no other user until the result settles. */
export async function runInTransaction<T>(
  db: Db,
  work: () => Promise<T>,
  lockMode: LockMode = "exclusive",
): Promise<T> {
  for (let attempt = 1; attempt <= MAX_CONCURRENT_ATTEMPTS; attempt++) {
    try {
      return await runAttempt(db, work, lockMode);
    } catch (error) {
      if (error instanceof LockEscalation) break;
      const { code = "" } = Object((error as Error).cause) as NodeJS.ErrnoException;
      if (!RETRYABLE_ERROR_CODES.includes(code)) throw error;
    }
  }
  return await runAttempt(db, work, "all");
}
