import { getTableColumns, inArray, is, type SQL, Table } from "drizzle-orm";
import * as schema from "./schema";

/** The tables that have a `traceId` column. Derived from the schema, so that a new table is included automatically. */
export const PER_TRACE_TABLES = (Object.values(schema) as unknown[]).filter(
  (table) => is(table, Table) && "traceId" in getTableColumns(table),
) as (typeof schema.jobs)[];

/** Add this to a condition on `table.traceId`, so that SQLite can use the table's primary key. */
export const buildKeyPrefixCondition = (table: object): SQL | undefined =>
  table === schema.jobs ? inArray(schema.jobs.kind, [...schema.JOB_KINDS]) : undefined;
