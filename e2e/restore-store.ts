import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import pg from "pg";
import { DISTRIBUTED_TABLE_NAMES } from "../db/citus";
import { createTempDirectory } from "./test-server";
import { ensureTestDatabase } from "./postgres";
import { SAMPLE_STORE_DIRECTORY } from "./stores";

const CONVERTERS = { boolean: Boolean, "timestamp with time zone": (value) => new Date(value) };

/**
 * Applies only the migrations that the SQLite store has, and copies its rows. The full-text index is derived, so it is
 * not copied.
 */
async function copyToPostgres(source: Database.Database, client: pg.Client) {
  const migrationCount = source.prepare("select count(*) from migrations").pluck().get() as number;
  const migrations = readMigrationFiles({ migrationsFolder: "db/migrations/postgres" }).slice(0, migrationCount);
  for (const statement of migrations.flatMap(({ sql }) => sql)) await client.query(statement);
  const { rows: columns } = await client.query(
    `select table_name, column_name, data_type from information_schema.columns
      join pg_tables on tablename = table_name and schemaname = table_schema where table_schema = 'public'`,
  );
  for (const [table, tableColumns] of Map.groupBy(columns, (column) => column.table_name)) {
    const names = tableColumns.map((column) => `"${column.column_name}"`).join();
    const parameters = tableColumns.map((_, index) => `$${index + 1}`).join();
    for (const row of source.prepare<[], unknown[]>(`select ${names} from "${table}"`).raw().all()) {
      const values = row.map((value, index) =>
        value === null ? null : (CONVERTERS[tableColumns[index].data_type]?.(value) ?? value),
      );
      await client.query(`insert into "${table}" (${names}) values (${parameters})`, values);
    }
  }
  // That version distributed its tables too, so later migrations must work on distributed tables.
  if (process.env.TEST_CITUS_WORKER_URLS)
    for (const { table_name: table, column_name: column } of columns)
      if (column === "trace_id" && DISTRIBUTED_TABLE_NAMES.includes(table))
        await client.query("select create_distributed_table($1, 'trace_id')", [table]);
  await client.query("create table migrations (number integer primary key, hash text not null)");
  for (const [number, { hash }] of migrations.entries())
    await client.query("insert into migrations values ($1, $2)", [number, hash]);
}

/** Restores the sample store `name`, unmigrated, on the engine under test, and returns its data directory. */
export async function restoreStore(name: string, setupSql = "") {
  const dataDirectory = createTempDirectory();
  const file = path.join(dataDirectory, "ragcause.db");
  writeFileSync(file, gunzipSync(readFileSync(path.join(SAMPLE_STORE_DIRECTORY, name))));
  if (setupSql) new Database(file).exec(setupSql).close();
  const url = await ensureTestDatabase(dataDirectory);
  if (!url) return dataDirectory;
  const [source, client] = [new Database(file), new pg.Client(url)];
  await client.connect();
  await copyToPostgres(source, client).finally(() => client.end());
  source.close();
  rmSync(file);
  return dataDirectory;
}
