import { sql } from "drizzle-orm";
import type { Db } from "./db";
import { isPostgres } from "./engine";
import { getSqliteClient } from "./sqlite-client";

/** The size of the database, without SQLite's free pages. */
export async function getUsedBytes(db: Db): Promise<number> {
  if (isPostgres)
    return (
      (await db.select({ size: sql<number>`pg_database_size(current_database())` }).from(sql`(select 1) one`))[0]
        ?.size ?? 0
    );
  const readPragma = (name: string): number => getSqliteClient(db).pragma(name, { simple: true }) as number;
  return (readPragma("page_count") - readPragma("freelist_count")) * readPragma("page_size");
}

/**
 * Runs one short step of reclaiming the space of deleted rows and purging their text. Returns true while more steps are
 * needed.
 */
export async function runCompactionStep(db: Db, isFirstStep: boolean): Promise<boolean> {
  // On PostgreSQL, autovacuum does this.
  if (isPostgres) return false;
  const client = getSqliteClient(db);
  const countChanges = (): number => client.prepare("select total_changes()").pluck().get() as number;
  const changeCountBefore = countChanges();
  // FTS5 purges a deleted row's words only when its segments are merged. A negative argument starts a merge of all
  // segments, and would restart it after each new row.
  client.exec(`insert into search (search, rank) values ('merge', ${isFirstStep ? -500 : 500})`);
  const hasMerged = countChanges() - changeCountBefore > 1;
  client.exec("pragma incremental_vacuum(1000)");
  return hasMerged || client.pragma("freelist_count", { simple: true }) !== 0;
}

/**
 * Only a checkpoint shrinks the file and removes old pages from the log. Returns false if another transaction blocked
 * it.
 */
export async function runCheckpoint(db: Db): Promise<boolean> {
  if (isPostgres) return true;
  return (
    !getSqliteClient(db).inTransaction && getSqliteClient(db).pragma("wal_checkpoint(truncate)", { simple: true }) === 0
  );
}
