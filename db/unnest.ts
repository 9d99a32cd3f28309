import { sql, type Column, type SQL } from "drizzle-orm";

// On PostgreSQL, many rows are bound as one array per column. One prepared statement then serves any number of rows.

const BYTEA_OID = 17;

function encodeIntegers(...values: number[]): Buffer {
  const buffer = Buffer.allocUnsafe(4 * values.length);
  for (const [index, value] of values.entries()) buffer.writeInt32BE(value, 4 * index);
  return buffer;
}

/** PostgreSQL's binary array format. The driver would send hexadecimal text, which is twice the size. */
function encodeByteaArray(values: (Uint8Array | null)[]): Buffer {
  const [dimensionCount, hasNulls, lowerBound] = [1, Number(values.includes(null)), 1];
  return Buffer.concat([
    encodeIntegers(dimensionCount, hasNulls, BYTEA_OID, values.length, lowerBound),
    ...values.flatMap((value) => (value ? [encodeIntegers(value.length), value] : encodeIntegers(-1))),
  ]);
}

/** The table `input`, whose columns have the keys and types of `columns`. Bind it with `toUnnestParameters`. */
export function buildUnnest(columns: Record<string, Column>): SQL {
  const arrays = Object.entries(columns).map(
    ([name, column]) =>
      sql`cast(${sql.placeholder(name)} as ${sql.raw(column.getSQLType().replace(/ collate .*/, ""))}[])`,
  );
  const names = Object.keys(columns).map((name) => sql.identifier(name));
  return sql`unnest(${sql.join(arrays, sql`, `)}) as input(${sql.join(names, sql`, `)})`;
}

export function toUnnestParameters(columns: Record<string, Column>, rows: object[]): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(columns).map(([name, column]) => {
      const values = rows.map((row) => {
        const value = (row as Record<string, unknown>)[name] ?? null;
        return value === null ? null : column.mapToDriverValue(value);
      });
      return [name, column.getSQLType() === "bytea" ? encodeByteaArray(values as Uint8Array[]) : values];
    }),
  );
}
