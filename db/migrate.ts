import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { assertOwnSchema } from "./assert-own-schema";
import { integer, table, text } from "./columns";
import { executeStatement, type Db } from "./db";
import { distributeTables, truncateCoordinatorCopies } from "./citus";
import { createSearchIndex } from "./search";
import { runInTransaction } from "./transaction";

const appliedMigrations = table("migrations", { number: integer().primaryKey(), hash: text().notNull() });

/**
 * Applies the pending migrations in one transaction. Calls `beforeUpgrade` first if an existing store is being
 * upgraded.
 */
export async function applyMigrations(
  db: Db,
  migrationsDirectory: string,
  beforeUpgrade: (appliedCount: number) => void,
): Promise<void> {
  const knownMigrations = readMigrationFiles({ migrationsFolder: migrationsDirectory });
  async function countApplied(): Promise<number> {
    await executeStatement(
      db,
      sql`create table if not exists migrations (number integer primary key, hash text not null)`,
    );
    const rows = await db.select().from(appliedMigrations);
    if (rows.every(({ number, hash }) => knownMigrations[number]?.hash === hash)) return rows.length;
    throw new Error(
      "The database was created by a newer or different version of ragcause, and was not modified. Open it with that version.",
    );
  }

  await runInTransaction(db, () => assertOwnSchema(db));
  const appliedCount = await runInTransaction(db, countApplied);
  if (appliedCount > 0 && appliedCount < knownMigrations.length) beforeUpgrade(appliedCount);
  await runInTransaction(db, async () => {
    await truncateCoordinatorCopies(db);
    // Counted again, because another node may have migrated in the meantime.
    for (const [number, { hash, sql: statements }] of [...knownMigrations.entries()].slice(await countApplied())) {
      for (const statement of statements) await executeStatement(db, sql.raw(statement));
      await db.insert(appliedMigrations).values({ number, hash });
    }
    await createSearchIndex(db);
    await distributeTables(db);
  }).catch((error: Error) => {
    throw new Error(
      `Database migration failed (${getErrorMessage(error.cause ?? error)}). The database was not modified.`,
    );
  });
}

export function readMigrationHashes(migrationsDirectory: string): string[] {
  return readMigrationFiles({ migrationsFolder: migrationsDirectory }).map(({ hash }) => hash);
}
