import { drizzle } from "drizzle-orm/node-postgres";
import pg from "pg";
import type { Db } from "./db";

for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) pg.types.setTypeParser(type, Number);

/**
 * A node that freezes in a transaction, or whose machine is lost, must not keep its locks. Citus would by default lock
 * whole shards for each bulk write, so that only one node could write at a time.
 */
const SESSION_SETTINGS = `set citus.enable_deadlock_prevention = off; set idle_in_transaction_session_timeout = '60s';
  set tcp_keepalives_idle = 30; set tcp_keepalives_interval = 10; set tcp_keepalives_count = 3`;

/**
 * The statements of a transaction must share a connection, so a writer has exactly one. It reconnects only at `begin`:
 * a new connection in the middle of a transaction would autocommit the remaining statements.
 */
function createWriterConnection(pool: pg.Pool): {
  query: (query: pg.QueryConfig, values?: unknown[]) => Promise<unknown>;
  release(): void;
} {
  let client: pg.PoolClient | undefined;
  const releaseClient = (): void => {
    client?.release(true);
    client = undefined;
  };
  return {
    release: releaseClient,
    async query(query, values) {
      if (query.text === "begin") client ??= (await pool.connect()).once("error", releaseClient);
      if (!client) throw Object.assign(new Error("connection lost"), { code: "ECONNRESET" });
      return client.query(query, values);
    },
  };
}

export async function connectPostgres(url: string, isWriter: boolean): Promise<{ db: Db; close(): Promise<void> }> {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: 5000,
    keepAlive: true,
    max: 4,
    // PgBouncer refuses these settings as startup parameters.
    // oxlint-disable-next-line typescript/no-misused-promises -- The pool awaits it, although its type says void.
    onConnect: (client) => client.query(SESSION_SETTINGS),
  });
  // A connection error is reported by the query that encounters it.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  await pool.query("select 1").catch((error: NodeJS.ErrnoException) => {
    const hint = /SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)/.test(error.code ?? "")
      ? " To trust its certificate, add sslmode=verify-full&sslrootcert=FILE to the URL."
      : "";
    throw new Error(`Cannot connect to PostgreSQL: ${error.message || error.code}.${hint}`);
  });
  const writer = isWriter ? createWriterConnection(pool) : undefined;
  return {
    db: drizzle({ client: (writer ?? pool) as pg.Pool, casing: "snake_case" }) as unknown as Db,
    close() {
      writer?.release();
      return pool.end();
    },
  };
}
