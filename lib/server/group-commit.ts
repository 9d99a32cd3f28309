import { setImmediate } from "node:timers/promises";
import type { Db } from "@/db/db";
import { isPostgres } from "@/db/engine";
import { runInTransaction } from "@/db/transaction";
import { logError } from "@/lib/shared/telemetry/log";
import { AppError } from "@/lib/shared/errors";
import { canShareTransaction, getLockMode } from "./lock-modes";

export interface WriteCall {
  name: string;
  args: unknown[];
}

/** Runs `calls` in the open transaction, and returns their results. */
type RunCalls = (db: Db, calls: WriteCall[]) => Promise<unknown[]>;

interface PendingWrite extends WriteCall {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export interface Committer {
  /** Runs `call` in a transaction that it shares with other pending writes. */
  commit(call: WriteCall): Promise<unknown>;
  /** Resolves once no write is pending or running. */
  waitUntilIdle(): Promise<void>;
  /** The message of the latest storage error, or null after recovery. */
  storageError: string | null;
}

/** Matches disk and connection errors, which fail every write, as opposed to errors of one statement. */
const STORAGE_ERROR_CODE = /^(?:SQLITE_(?:FULL|IOERR|BUSY|READONLY|CANTOPEN|CORRUPT|NOMEM)|E[A-Z]+$|08|25|40|5[378])/;

/**
 * Small writes still succeed on an almost full disk. So a storage error is cleared only when a write with the name of a
 * failed one succeeds, or any write after this long.
 */
const STORAGE_ERROR_TTL_MS = 30_000;

export function createGroupCommitter(db: Db, runCalls: RunCalls): Committer {
  const pendingWrites: PendingWrite[] = [];
  let draining: Promise<void> | undefined;
  let lastFailure = { names: [] as string[], at: 0 };

  async function commitBatch(writes: PendingWrite[]): Promise<void> {
    try {
      const results = await runInTransaction(db, () => runCalls(db, writes), getLockMode(writes[0]!.name));
      if (
        writes.some(({ name }) => lastFailure.names.includes(name)) ||
        Date.now() - lastFailure.at > STORAGE_ERROR_TTL_MS
      )
        committer.storageError = null;
      writes.forEach((write, i) => write.resolve(results[i]));
    } catch (error) {
      // Drizzle's wrapper quotes the statement's values, which are users' text, so only its cause is passed on.
      const { message, code = "" } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      const isStorageError = STORAGE_ERROR_CODE.test(code) || (isPostgres && /connect|not queryable/i.test(message));
      const httpError =
        error instanceof AppError
          ? error
          : isStorageError
            ? new AppError("unavailable", `The database is temporarily not writable (${message})`)
            : new AppError("internal", "Database write failed. See the server log for details");
      // Retry individually, so that one failing write does not fail the others.
      if (!isStorageError && writes.length > 1) for (const write of writes) await commitBatch([write]);
      else {
        if (httpError !== error && httpError.message !== committer.storageError) logError("write failed", error);
        if (isStorageError) {
          committer.storageError = httpError.message;
          lastFailure = { names: writes.map(({ name }) => name), at: Date.now() };
        }
        for (const write of writes) write.reject(httpError);
      }
    }
  }

  async function drainQueue(): Promise<void> {
    while (pendingWrites.length) {
      await setImmediate();
      const { name: firstName } = pendingWrites[0]!;
      const end = isPostgres
        ? pendingWrites.findIndex(({ name }, i) => i > 0 && !canShareTransaction(firstName, name))
        : -1;
      await commitBatch(pendingWrites.splice(0, end < 0 ? Infinity : end));
    }
    draining = undefined;
  }

  const committer: Committer = {
    storageError: null,
    waitUntilIdle: async () => draining,
    commit: (call) =>
      new Promise((resolve, reject) => {
        pendingWrites.push({ ...call, resolve, reject });
        draining ??= drainQueue();
      }),
  };
  return committer;
}
