import { crc32 } from "node:zlib";
import { sql } from "drizzle-orm";
import type { Db } from "./db";
import { isPostgres } from "./engine";
import { openSessionLocks } from "./session-locks";

/** Keeps two model processes from working on the same answer or replay. A process that ends releases its locks. */
export interface ModelLocks {
  tryLock(id: string): Promise<boolean>;
  unlock(id: string): Promise<void>;
  /** Makes `hasModelProcess` true. Call it regularly, because a lost connection undoes it. */
  registerProcess(): Promise<void>;
}

/** For SQLite, which has one model process. */
export const NO_MODEL_LOCKS: ModelLocks = {
  tryLock: async () => true,
  unlock: async () => {},
  registerProcess: async () => {},
};

export async function openModelLocks(database: string): Promise<ModelLocks> {
  if (!isPostgres) return NO_MODEL_LOCKS;
  const { runLockFunction } = await openSessionLocks(database);
  return {
    tryLock: (id) => runLockFunction(sql`pg_try_advisory_lock(7403, ${crc32(id) | 0})`),
    async unlock(id) {
      await runLockFunction(sql`pg_advisory_unlock(7403, ${crc32(id) | 0})`);
    },
    async registerProcess() {
      await runLockFunction(sql`pg_try_advisory_lock_shared(7401, 5)`);
    },
  };
}

/** Whether any node of a PostgreSQL database has loaded the model. */
export async function hasModelProcess(db: Db): Promise<boolean> {
  if (!isPostgres) return false;
  const rows = await db
    .select({ pid: sql`pid` })
    .from(sql`pg_locks join pg_database on pg_database.oid = database`)
    .where(sql`locktype = 'advisory' and classid = 7401 and objid = 5 and datname = current_database()`)
    .limit(1);
  return rows.length > 0;
}
