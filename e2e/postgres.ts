import { hash } from "node:crypto";
import pg from "pg";

/** The comma-separated URLs of Citus workers. With them, `TEST_POSTGRES_URL` is the coordinator of every test database. */
const CITUS_WORKER_URLS = process.env.TEST_CITUS_WORKER_URLS?.split(",");

const buildDatabaseUrl = (serverUrl: string, name: string) =>
  Object.assign(new URL(serverUrl), { pathname: `/${name}` }).href;

export async function runQuery(databaseUrl: string, query: string, values?: unknown[]) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  return (await client.query(query, values).finally(() => client.end())).rows;
}

async function setUpCitus(coordinatorUrl: string, workerUrls: string[], name: string) {
  for (const url of workerUrls) await runQuery(url, `create database ${name}`);
  for (const url of [...workerUrls, coordinatorUrl])
    await runQuery(buildDatabaseUrl(url, name), "create extension citus");
  for (const url of [coordinatorUrl, ...workerUrls]) {
    const { hostname, port } = new URL(url);
    const register = url === coordinatorUrl ? "citus_set_coordinator_host" : "citus_add_node";
    await runQuery(buildDatabaseUrl(coordinatorUrl, name), `select ${register}($1, $2)`, [hostname, port]);
  }
}

/**
 * Creates the database for `dataDirectory` on the PostgreSQL server at `TEST_POSTGRES_URL` if needed, and returns its
 * URL. Returns undefined without that variable, and the tests then run on SQLite.
 */
export async function ensureTestDatabase(dataDirectory: string) {
  const serverUrl = process.env.TEST_POSTGRES_URL;
  if (!serverUrl) return undefined;
  const name = `ragcause_test_${hash("sha1", dataDirectory).slice(0, 12)}`;
  const client = new pg.Client(serverUrl);
  await client.connect();
  // Nodes that share a database start concurrently.
  await client.query("select pg_advisory_lock(1)");
  const { rowCount } = await client.query("select 1 from pg_database where datname = $1", [name]);
  if (!rowCount) await client.query(`create database ${name}`);
  if (!rowCount && CITUS_WORKER_URLS) await setUpCitus(serverUrl, CITUS_WORKER_URLS, name);
  await client.end();
  return buildDatabaseUrl(serverUrl, name);
}
