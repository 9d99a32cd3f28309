import { randomUUID } from "node:crypto";
import type { RunResult } from "better-sqlite3";
import { getTableColumns, sql, type Placeholder, type Query, type SQL, type Table } from "drizzle-orm";
import type { BetterSQLite3Database } from "drizzle-orm/better-sqlite3";
import type { AnySQLiteColumn, SQLiteInsertBase, SQLiteTable } from "drizzle-orm/sqlite-core";
import { toSnakeCase } from "drizzle-orm/casing";
import { isPostgres } from "./engine";
import { getSqliteClient } from "./sqlite-client";
import { buildUnnest, toUnnestParameters } from "./unnest";

/** Also the type of a PostgreSQL connection: queries use only what both engines support. */
export type Db = BetterSQLite3Database;
type Insert<T extends SQLiteTable> = SQLiteInsertBase<T, "sync", RunResult>;

/** Builds and caches a prepared statement per connection. Building costs more than executing most statements. */
export function createPreparedQuery<T>(build: (db: Db) => { prepare(name?: string): T }): (db: Db) => T {
  const statements = new WeakMap<Db, T>();
  return (db) => statements.get(db) ?? (statements.set(db, build(db).prepare(randomUUID())).get(db) as T);
}

/** Returns one placeholder per column of `table`, named after the column. */
export function buildPlaceholders<T extends Table>(table: T): Record<keyof T["$inferSelect"], Placeholder> {
  const entries = Object.keys(getTableColumns(table)).map((name) => [name, sql.placeholder(name)]);
  return Object.fromEntries(entries) as Record<keyof T["$inferSelect"], Placeholder>;
}

/** In an upsert, the value of `column` in the row proposed for insertion. */
export function buildExcludedValue(column: AnySQLiteColumn): SQL {
  return sql`excluded.${sql.identifier(toSnakeCase(column.name))}`;
}

/** In an upsert, the minimum of the stored value and the new value of `column`. */
export function buildUpsertMin(column: AnySQLiteColumn): SQL {
  return sql`case when ${column} < ${buildExcludedValue(column)} then ${column} else ${buildExcludedValue(column)} end`;
}

/** Like `buildUpsertMin` for a count's `firstAt`, but discards the time of a count whose answers have all been deleted. */
export function buildUpsertFirstAt({ answers, firstAt }: Record<"answers" | "firstAt", AnySQLiteColumn>): SQL {
  return sql`case when ${answers} = 0 then ${buildExcludedValue(firstAt)} else ${buildUpsertMin(firstAt)} end`;
}

/**
 * SQL condition: `column` is in `list`, or in the list bound with `toListParameter` to the placeholder of that name.
 * One statement serves any list length.
 */
export function isInList(column: AnySQLiteColumn, list: string | number[]): SQL {
  const parameter = typeof list === "string" ? sql.placeholder(list) : sql.param(toListParameter(list));
  return isPostgres
    ? sql`${column} = any(${parameter})`
    : sql`${column} in (select value from json_each(${parameter}))`;
}

/** The list bound to the placeholder `name`, as a table `alias` with the column `value`. */
export function buildListTable(name: string, alias: string): SQL {
  return isPostgres
    ? sql`unnest(cast(${sql.placeholder(name)} as text[])) as ${sql.identifier(alias)}(value)`
    : sql`json_each(${sql.placeholder(name)}) as ${sql.identifier(alias)}`;
}

export const toListParameter = (values: (string | number)[]): unknown => (isPostgres ? values : JSON.stringify(values));

interface InsertQuery {
  prepare(): { execute(values: never): unknown };
  toSQL(): Query;
}

/** Binds values without Drizzle, whose type check of each placeholder takes as long as a simple insert. */
function prepareSqliteInsert(db: Db, table: SQLiteTable, query: Query): (row: Record<string, unknown>) => void {
  const statement = getSqliteClient(db).prepare(query.sql);
  const columns = Object.entries(getTableColumns(table));
  const conflictParameters = query.params.slice(columns.length);
  return (row) =>
    void statement.run(
      columns.map(([name, column]) => column.mapToDriverValue(row[name])),
      conflictParameters,
    );
}

/**
 * Creates a function that inserts many rows with distinct keys: one row per statement on SQLite and 1,000 on
 * PostgreSQL, which is fastest for each. The conflict clause must have no placeholder.
 */
export function createBulkInsert<T extends SQLiteTable>(
  table: T,
  addConflictClause: (insert: Insert<T>) => InsertQuery = (insert) => insert,
): (db: Db, rows: T["$inferSelect"][]) => Promise<void> {
  if (!isPostgres) {
    const getInsert = createPreparedQuery((db) => {
      const query = addConflictClause(db.insert(table).values(buildPlaceholders(table) as never)).toSQL();
      return { prepare: () => prepareSqliteInsert(db, table, query) };
    });
    return async (db, rows) => rows.forEach(getInsert(db));
  }
  const columns = getTableColumns(table);
  const statement = createPreparedQuery((db) =>
    addConflictClause(db.insert(table).select(sql`select * from ${buildUnnest(columns)}`)),
  );
  return async (db, rows) => {
    for (let i = 0; i < rows.length; i += 1000)
      await statement(db).execute(toUnnestParameters(columns, rows.slice(i, i + 1000)) as never);
  };
}

/** Whether a statement wrote any row. RETURNING would make a fast statement three times slower on SQLite. */
export function hasChangedRows(result: RunResult & { rowCount?: number }): boolean {
  return Boolean(result.rowCount ?? result.changes);
}

/** Runs a statement that Drizzle cannot build. */
export async function executeStatement(db: Db, statement: SQL): Promise<void> {
  await (isPostgres
    ? (db as unknown as { execute(statement: SQL): Promise<unknown> }).execute(statement)
    : db.run(statement));
}
