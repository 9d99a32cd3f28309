import { sql, type SQL } from "drizzle-orm";
import { executeStatement } from "./db";
import { openDatabase } from "./open";

interface SessionLocks {
  /** Returns the result of `call`, a call of one of PostgreSQL's session-level advisory lock functions. */
  runLockFunction: (call: SQL) => Promise<boolean>;
  close: () => Promise<void>;
}

/** Opens a PostgreSQL connection that holds its advisory locks until they are released or the connection closes. */
export async function openSessionLocks(database: string): Promise<SessionLocks> {
  const connection = await openDatabase(database, true);
  return {
    async runLockFunction(call) {
      // A writer reconnects only at the start of a transaction.
      await executeStatement(connection.db, sql`begin`);
      await executeStatement(connection.db, sql`commit`);
      const [row] = await connection.db.select({ result: sql<boolean>`${call}` }).from(sql`(select 1) one`);
      return row!.result;
    },
    close: () => connection.close(),
  };
}
