import { Column, is } from "drizzle-orm";
import { isPostgres } from "./engine";

interface SelectQuery<Row> extends PromiseLike<Row[]> {
  _: { selectedFields: object };
  values(): unknown;
}

/**
 * Runs a query that may return thousands of rows. On SQLite, Drizzle takes longer to map them than the query takes.
 * The selection must be flat, and each `mapWith` in it must be `Number`, which SQLite does not need.
 */
export async function fetchRows<Row>(query: SelectQuery<Row>): Promise<Row[]> {
  if (isPostgres) return await query;
  const fields = Object.entries(query._.selectedFields).map(([name, field]) => ({
    name,
    column: is(field, Column) ? field : undefined,
  }));
  return (query.values() as unknown[][]).map((values) => {
    const row: Record<string, unknown> = {};
    fields.forEach(({ name, column }, index) => {
      const value = values[index];
      row[name] = column && value !== null ? column.mapFromDriverValue(value) : value;
    });
    return row as Row;
  });
}
