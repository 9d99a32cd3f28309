import { rmSync } from "node:fs";
import path from "node:path";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import type { Db } from "./db";
import { updateDiskReserve } from "./disk-reserve";
import { isPostgres } from "./engine";
import { applyMigrations } from "./migrate";
import { assertCompleteCopy, cacheStatements, connectSqlite, copyDatabase } from "./sqlite";
import { getSqliteClient } from "./sqlite-client";

export interface DbConnection {
  db: Db;
  close(): Promise<void>;
}

/** `database` is a file for SQLite, and a URL for PostgreSQL. */
export async function openDatabase(database: string, isWriter: boolean): Promise<DbConnection> {
  if (isPostgres) return (await import("./postgres")).connectPostgres(database, isWriter);
  const db = connectSqlite(database, isWriter);
  return { db, close: async () => void getSqliteClient(db).close() };
}

export async function openReader(database: string): Promise<DbConnection> {
  const connection = await openDatabase(database, false);
  if (!isPostgres) cacheStatements(connection.db);
  return connection;
}

const POINT_READER_CACHE_KIB = 2048;

/** Opens a reader for queries by primary key. Each commit discards a reader's page cache, so a small one suffices. */
export async function openPointReader(database: string): Promise<DbConnection> {
  const connection = await openReader(database);
  if (!isPostgres) getSqliteClient(connection.db).pragma(`cache_size = -${POINT_READER_CACHE_KIB}`);
  return connection;
}

async function openAndMigrate(database: string, migrationsDirectory: string): Promise<DbConnection> {
  const connection = await openDatabase(database, true);
  await applyMigrations(
    connection.db,
    path.join(migrationsDirectory, isPostgres ? "postgres" : "sqlite"),
    (appliedCount) => {
      if (isPostgres) return;
      // One file name per schema version, so that repeated failed starts cannot fill the disk.
      const backupFile = `${database}.before-upgrade-${appliedCount}`;
      rmSync(backupFile, { force: true });
      copyDatabase(connection.db, backupFile);
    },
  );
  return connection;
}

/** Opens a connection that writes, and brings the schema up to date. */
export async function openWriter(database: string, migrationsDirectory: string): Promise<DbConnection> {
  if (isPostgres || database === ":memory:") return await openAndMigrate(database, migrationsDirectory);
  assertCompleteCopy(database);
  const isDiskLow = updateDiskReserve(database);
  return await openAndMigrate(database, migrationsDirectory).catch((error: unknown) => {
    if (!isDiskLow) throw error;
    throw new Error(`The disk of ${database} is full (${getErrorMessage(error)}). Free disk space and restart.`);
  });
}
