import { existsSync, mkdirSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { LRUCache } from "lru-cache";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import type { Db } from "./db";
import { tryLockFile } from "./lock-file";
import { getSqliteClient } from "./sqlite-client";

const CACHE_KIB = { writer: 16_384, reader: 32_768 };

const WRITER_PRAGMAS = [
  // The first two take effect only before WAL is switched on.
  "page_size = 16384",
  "auto_vacuum = INCREMENTAL",
  "journal_mode = WAL",
  "synchronous = FULL",
  "secure_delete = FAST",
  "wal_autocheckpoint = 4000",
  "journal_size_limit = 134217728",
];

/** The directory may be world-readable. SQLite keeps the mode of an existing empty file, and applies it to its logs. */
function createPrivateFile(file: string): void {
  if (file !== ":memory:" && !existsSync(file)) writeFileSync(file, "", { flag: "a", mode: 0o600 });
}

export function connectSqlite(file: string, isWriter: boolean): Db {
  if (isWriter) createPrivateFile(file);
  const client = new Database(file, { readonly: !isWriter, timeout: 2000 });
  if (isWriter) for (const pragma of WRITER_PRAGMAS) client.pragma(pragma);
  // After `page_size`, because SQLite converts this to a number of pages of the current size.
  client.pragma(`cache_size = -${isWriter ? CACHE_KIB.writer : CACHE_KIB.reader}`);
  return drizzle({ client, casing: "snake_case" });
}

const MAX_CACHED_STATEMENTS = 200;

/** Makes `db` reuse its compiled statements. Compiling a query on `answers` takes about as long as running it. */
export function cacheStatements(db: Db): void {
  const client = getSqliteClient(db);
  const prepareStatement = client.prepare.bind(client);
  const statements = new LRUCache<string, Database.Statement>({
    max: MAX_CACHED_STATEMENTS,
    memoMethod: (source) => prepareStatement(source),
  });
  client.prepare = ((source: string) => statements.memo(source)) as typeof client.prepare;
}

/** Locks `directory` against other servers. The operating system releases the lock when this process exits. */
export function lockDataDirectory(directory: string): () => void {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const unlock = tryLockFile(path.join(directory, "lock"));
  if (!unlock)
    throw new Error(
      `Another ragcause process is using ${directory}. Stop it, or choose another directory with --data.`,
    );
  return unlock;
}

const getPartialPath = (file: string): string => `${file}.partial`;

/** Makes a consistent copy while other connections write. The copy is renamed to `file` only when it is complete. */
export function copyDatabase(db: Db, file: string): number {
  if (existsSync(file)) throw new Error(`${file} already exists. Choose another output directory.`);
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const partialFile = getPartialPath(file);
  for (const staleFile of [partialFile, `${partialFile}-journal`]) rmSync(staleFile, { force: true });
  createPrivateFile(partialFile);
  try {
    getSqliteClient(db).prepare("vacuum into ?").run(partialFile);
  } catch (error) {
    // The empty file stays for `assertCompleteCopy`.
    truncateSync(partialFile);
    throw new Error(`Could not write ${file}: ${getErrorMessage(error)}.`);
  }
  renameSync(partialFile, file);
  return statSync(file).size;
}

/** Throws if `file` is what an interrupted copy left, which SQLite would open as a new, empty database. */
export function assertCompleteCopy(file: string): void {
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  const staleFile = size === undefined ? getPartialPath(file) : file;
  if (size || !existsSync(staleFile)) return;
  throw new Error(
    `${path.dirname(file)} contains an incomplete backup or copy, and no database. ` +
      `Repeat the backup, or delete ${staleFile} to create an empty database here.`,
  );
}
