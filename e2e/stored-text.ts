import pg from "pg";
import { decompressBody } from "@/lib/ingest/otlp/fragment";
import { ensureTestDatabase } from "./postgres";
import { openSqliteClient } from "./sqlite";

async function readAllRows(dataDirectory: string) {
  const url = await ensureTestDatabase(dataDirectory);
  const client = url ? new pg.Client(url) : openSqliteClient(dataDirectory);
  if (url) await client.connect();
  const runQuery = async (text: string) => (url ? (await client.query(text)).rows : client.prepare(text).all());
  const tableNamesSql = url
    ? "select tablename as name from pg_tables where schemaname = 'public'"
    : "select name from sqlite_schema where type = 'table'";
  const rows = [];
  for (const { name } of await runQuery(tableNamesSql)) rows.push(...(await runQuery(`select * from "${name}"`)));
  await (url ? client.end() : client.close());
  return rows;
}

/** Returns every value of every table as text, with span bodies decompressed. */
export async function readStoredText(dataDirectory: string) {
  const decodeColumnValue = ([column, value]) =>
    column === "body"
      ? decompressBody(value).toString()
      : value instanceof Buffer
        ? value.toString()
        : JSON.stringify(value);
  return (await readAllRows(dataDirectory)).flatMap((row) => Object.entries(row).map(decodeColumnValue)).join("\n");
}
