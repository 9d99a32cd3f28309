import { existsSync } from "node:fs";
import path from "node:path";
import { copyStore } from "@/db/copy-store";
import { readMigrationHashes } from "@/db/migrate";
import { openWriter } from "@/db/open";
import { enqueueAllTraces } from "@/db/analysis-jobs";
import { lockDataDirectory } from "@/db/sqlite";
import { runInTransaction } from "@/db/transaction";
import { MIGRATIONS_DIRECTORY, type ServerConfig } from "./config";

/**
 * Copies a SQLite store that no server is using into PostgreSQL, in one transaction. The SQLite store is not modified.
 */
export async function moveStore(
  { data, database }: ServerConfig,
  onTableCopied: (table: string, rowCount: number) => void,
): Promise<void> {
  const file = path.join(data, "ragcause.db");
  if (!existsSync(file)) throw new Error(`No ragcause database found in ${data}. Set the data directory with --data.`);
  const unlock = lockDataDirectory(data);
  const connection = await openWriter(database, MIGRATIONS_DIRECTORY);
  await runInTransaction(connection.db, async () => {
    await copyStore(file, connection.db, readMigrationHashes(path.join(MIGRATIONS_DIRECTORY, "sqlite")), onTableCopied);
    // SQLite's text index is contentless and cannot be copied, so the first server rebuilds it.
    await enqueueAllTraces(connection.db);
  });
  await connection.close();
  unlock();
}
