import { sql } from "drizzle-orm";
import { isPostgres } from "./engine";
import { openSessionLocks } from "./session-locks";

/**
 * Leader election: the leader is the node whose connection holds an advisory lock. When that connection closes, another
 * node acquires it.
 */
export async function openLeadership(
  database: string,
): Promise<{ isLeader(): Promise<boolean>; close(): Promise<void> }> {
  if (!isPostgres) return { isLeader: async () => true, close: async () => {} };
  const { runLockFunction, close } = await openSessionLocks(database);
  const tryAcquireLock = (): Promise<boolean> => runLockFunction(sql`pg_try_advisory_lock(7401, 3)`);
  let lastCheck = { at: 0, isLeader: Promise.resolve(false) };
  return {
    isLeader: () =>
      (Date.now() - lastCheck.at > 1000 ? (lastCheck = { at: Date.now(), isLeader: tryAcquireLock() }) : lastCheck)
        .isLeader,
    close,
  };
}
