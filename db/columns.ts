import { deflateRawSync, inflateRawSync } from "node:zlib";
import * as pg from "drizzle-orm/pg-core";
import * as sqlite from "drizzle-orm/sqlite-core";
import { cleanText } from "@/lib/shared/text/clean-text";
import { isPostgres } from "./engine";

// `windowBits` and `memLevel` are small, because initializing zlib's default tables costs more than compressing 1 KB.
const compressJson = (value: unknown): Buffer | null =>
  value === null
    ? null
    : deflateRawSync(JSON.stringify(value), { level: 1, windowBits: 12, memLevel: 4, chunkSize: 2048 });
const decompressJson = (stored: unknown): unknown =>
  JSON.parse(String(inflateRawSync(stored as Buffer, { chunkSize: 4000 })));

const SQLITE_BUILDERS = {
  table: sqlite.sqliteTable,
  index: sqlite.index,
  uniqueIndex: sqlite.uniqueIndex,
  primaryKey: sqlite.primaryKey,
  // `name` is the stored column name, for a column whose property has another name.
  text: (name = "") => sqlite.text(name),
  integer: (name = "") => sqlite.integer(name),
  boolean: (name = "") => sqlite.integer(name, { mode: "boolean" }),
  bytes: () => sqlite.blob({ mode: "buffer" }),
  timestamp: () => sqlite.integer({ mode: "timestamp_ms" }),
  json: (name = "") => sqlite.text(name, { mode: "json" }),
  packedJson: sqlite.customType<{ data: unknown; driverData: unknown }>({
    dataType: () => "blob",
    toDriver: compressJson,
    fromDriver: decompressJson,
  }),
};

function definePostgresType<T>(
  type: string,
  toDriver: (value: T) => unknown,
  fromDriver?: (stored: unknown) => T,
): unknown {
  return pg.customType<{ data: T; driverData: unknown }>({
    dataType: () => type,
    toDriver: (value) => (value === null ? null : toDriver(value)),
    fromDriver,
  });
}

// The "C" collation sorts by bytes, as SQLite does, regardless of the server's locale.
const POSTGRES_TEXT_TYPE = 'text collate "C"';

const POSTGRES_BUILDERS: Record<keyof typeof SQLITE_BUILDERS, unknown> = {
  table: pg.pgTable,
  index: pg.index,
  uniqueIndex: pg.uniqueIndex,
  primaryKey: pg.primaryKey,
  text: definePostgresType(POSTGRES_TEXT_TYPE, cleanText),
  integer: definePostgresType("bigint", Math.trunc),
  boolean: pg.boolean,
  bytes: definePostgresType("bytea", (bytes) => bytes),
  timestamp: () => pg.timestamp({ withTimezone: true }),
  json: definePostgresType("text", JSON.stringify, (stored) => JSON.parse(stored as string)),
  packedJson: definePostgresType("bytea", compressJson, decompressJson),
};

/**
 * The only builders that the schema uses. They have SQLite's types on both engines, so only tests can detect a
 * difference.
 */
export const { table, index, uniqueIndex, primaryKey, text, integer, boolean, bytes, json, packedJson, timestamp } =
  isPostgres ? (POSTGRES_BUILDERS as typeof SQLITE_BUILDERS) : SQLITE_BUILDERS;
