import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { isPostgres } from "@/db/engine";
import { openReader, openWriter } from "@/db/open";
import { selectMembers, type Member } from "@/db/members";
import { copyDatabase } from "@/db/sqlite";
import { runInTransaction } from "@/db/transaction";
import { ALL_PROJECTS } from "@/lib/shared/caller";
import { storeInvitation, storeRole } from "@/lib/features/auth/store-access";
import { MIGRATIONS_DIRECTORY, type ServerConfig } from "./config";

// Operations that need only access to the data directory, whether or not a server is running on it.

/** Copies the database into `outputDirectory`, which `serve --data` can open. Returns its size in bytes. */
export async function createBackup({ data, database }: ServerConfig, outputDirectory: string): Promise<number> {
  if (isPostgres) throw new Error("This command supports only SQLite. Back up PostgreSQL with pg_dump.");
  if (!existsSync(database))
    throw new Error(`No ragcause database found in ${data}. Set the data directory with --data.`);
  const connection = await openReader(database);
  try {
    return copyDatabase(connection.db, path.resolve(outputDirectory, path.basename(database)));
  } finally {
    await connection.close();
  }
}

export interface PasswordLinkOptions {
  /** Refuse an unknown email, so that a mistyped one cannot become an admin. */
  reset?: boolean;
  /** Make an existing person an admin of all projects. */
  admin?: boolean;
}

/** Returns the path of a password link. An unknown email becomes an admin of all projects. Others keep their roles. */
export async function createPasswordLink(
  { data, database }: ServerConfig,
  email: string,
  { reset, admin }: PasswordLinkOptions,
): Promise<{ linkPath: string; roles: Member[] }> {
  mkdirSync(data, { recursive: true, mode: 0o700 });
  const connection = await openWriter(database, MIGRATIONS_DIRECTORY);
  const { db } = connection;
  try {
    return await runInTransaction(db, async () => {
      const isNew = !(await selectMembers(db, email)).length;
      if (isNew && reset) throw new Error(`${email} has no role. Check the email, and --data or --database.`);
      if (isNew || admin) await storeRole(db, null, email, ALL_PROJECTS, "admin");
      return { linkPath: await storeInvitation(db, null, email), roles: await selectMembers(db, email) };
    });
  } finally {
    await connection.close();
  }
}
