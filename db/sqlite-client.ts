import type Database from "better-sqlite3";
import type { Db } from "./db";

/** Separate from `sqlite.ts`, because pages import it and must not load the driver. */
export function getSqliteClient(db: Db): Database.Database {
  return (db as Db & { $client: Database.Database }).$client;
}
