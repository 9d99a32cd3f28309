import { execFileSync } from "node:child_process";
import { chmodSync, existsSync } from "node:fs";
import path from "node:path";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { connectPostgres } from "../db/postgres";
import { runCli, runCliWithEnv } from "./cli";
import { generateTraceId, buildRagSpans, sendSpans } from "./otlp";
import { createTempDirectory, startTestServer } from "./test-server";
import { ensureTestDatabase } from "./postgres";
import { hasPgBouncer, startPgBouncer } from "./system-servers";

async function createDatabase(...statements: string[]) {
  const dataDirectory = createTempDirectory();
  const url = await ensureTestDatabase(dataDirectory);
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  for (const statement of statements) await client.query(statement);
  async function listTables(schema = "public") {
    const { rows } = await client.query("select tablename from pg_tables where schemaname = $1 order by 1", [schema]);
    return rows.map(({ tablename }) => tablename);
  }
  return { dataDirectory, url, client, listTables };
}

const createUser = (url: string) =>
  runCli("user", "owner@example.com", "--data", createTempDirectory(), "--database", url);

test("the DATABASE_URL of another application is ignored", async () => {
  const { dataDirectory, url, listTables } = await createDatabase();
  const server = await startTestServer({
    data: dataDirectory,
    env: { DATABASE_URL: url, RAGCAUSE_DATABASE_URL: "" },
    quiet: true,
  });
  expect(await listTables()).toEqual([]);
  expect(existsSync(path.join(dataDirectory, "ragcause.db"))).toBe(true);
  expect(server.log()).toContain("set RAGCAUSE_DATABASE_URL");
});

test.each([
  [["create table orders (id integer)"], ["orders"]],
  [["create table migrations (id integer, batch integer)"], ["migrations"]],
  [
    ["create table migrations (number integer primary key, hash text not null)", "create table orders (id integer)"],
    ["migrations", "orders"],
  ],
])("a schema with other tables is refused and unchanged: %j", async (statements, expectedTables) => {
  const { dataDirectory, listTables } = await createDatabase(...statements);
  await expect(startTestServer({ data: dataDirectory, quiet: true })).rejects.toThrow(
    `tables of another application (${expectedTables.at(-1)})`,
  );
  expect(await listTables()).toEqual(expectedTables);
});

test("an existing store opens beside other tables", async () => {
  const { url, client } = await createDatabase();
  expect((await createUser(url)).code).toBe(0);
  await client.query("create table orders (id integer)");
  expect((await createUser(url)).code).toBe(0);
});

test("tables of an extension or of another schema do not count", async () => {
  const { url, listTables } = await createDatabase(
    "create table orders (id integer)",
    "create schema dashboard",
    "create table dashboard.reference_systems (id integer)",
    "alter extension plpgsql add table dashboard.reference_systems",
  );
  expect((await createUser(`${url}?options=-c%20search_path%3Ddashboard`)).code).toBe(0);
  expect(await listTables()).toEqual(["orders"]);
  expect(await listTables("dashboard")).toContain("answers");
});

test("a worker refuses to start without PostgreSQL or without the model", async () => {
  expect(await runCli("worker")).toMatchObject({ code: 2, stderr: expect.stringContaining("requires PostgreSQL") });
  expect(await runCli("worker", "--database", await ensureTestDatabase(createTempDirectory()))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("RAGCAUSE_MODELS must not be off"),
  });
});

test("a URL of another scheme is refused, not replaced by SQLite", async () => {
  const args = ["user", "owner@example.com", "--data", createTempDirectory()];
  expect(await runCliWithEnv({ RAGCAUSE_DATABASE_URL: "postgresql+psycopg://127.0.0.1/app" }, ...args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("RAGCAUSE_DATABASE_URL must start with postgres://"),
  });
  for (const url of ["", "app.db"])
    expect((await runCli(...args, "--database", url)).stderr).toContain("--database must start with postgres://");
});

test.runIf(hasPgBouncer)("a server works through PgBouncer in session mode", async () => {
  const { url } = await createDatabase();
  const server = await startTestServer({ env: { RAGCAUSE_DATABASE_URL: await startPgBouncer(url) } });
  const traceId = generateTraceId();
  await sendSpans(server, buildRagSpans(traceId));
  expect(await server.getAnswerByTraceId(traceId)).toMatchObject({ traceId });
  expect(await server.get("/api/v1/health")).toMatchObject({ ok: true });
});

test("a connection has a timeout for idle transactions", async () => {
  const connection = await connectPostgres((await createDatabase()).url, false);
  onTestFinished(() => connection.close());
  expect((await connection.db.execute("show idle_in_transaction_session_timeout")).rows).toEqual([
    { idle_in_transaction_session_timeout: "1min" },
  ]);
});

test.runIf(hasPgBouncer)("a self-signed certificate is refused until sslrootcert names it", async () => {
  const directory = createTempDirectory();
  const [keyFile, certificateFile] = [path.join(directory, "db.key"), path.join(directory, "db.crt")];
  const args = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost".split(" ");
  execFileSync("openssl", [...args, "-keyout", keyFile, "-out", certificateFile], { stdio: "ignore" });
  for (const file of [directory, keyFile]) chmodSync(file, 0o755);
  const poolerUrl = await startPgBouncer(
    (await createDatabase()).url,
    `client_tls_sslmode = require\nclient_tls_key_file = ${keyFile}\nclient_tls_cert_file = ${certificateFile}`,
  );
  const url = `${poolerUrl.replace("127.0.0.1", "localhost")}?sslmode=verify-full`;
  expect(await createUser(url)).toMatchObject({ code: 2, stderr: expect.stringContaining("sslrootcert=FILE") });
  expect((await createUser(`${url}&sslrootcert=${certificateFile}`)).code).toBe(0);
});
