import { sql } from "drizzle-orm";
import type { Db } from "./db";
import { isPostgres } from "./engine";

const MAX_LISTED_TABLES = 3;

/** Lists the tables of the current schema, except those of extensions such as PostGIS. */
async function listTables(db: Db): Promise<{ name: string; columnNames: string }[]> {
  return await db
    .select({
      name: sql<string>`relname`,
      columnNames: sql<string>`(select string_agg(attname, ',' order by attnum) from pg_attribute where attrelid = c.oid and attnum > 0)`,
    })
    .from(sql`pg_class c join pg_namespace n on n.oid = c.relnamespace`)
    .where(
      sql`nspname = current_schema() and relkind in ('r', 'p')
        and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')`,
    )
    .orderBy(sql`relname`);
}

/** Throws unless the PostgreSQL schema is empty or already holds a store, which may have other tables beside it. */
export async function assertOwnSchema(db: Db): Promise<void> {
  if (!isPostgres) return;
  const tables = await listTables(db);
  // Other frameworks have a `migrations` table too. Ours is empty after a failed first start.
  const otherTables = tables.filter(({ name, columnNames }) => name !== "migrations" || columnNames !== "number,hash");
  if (!otherTables.length) return;
  if (otherTables.length < tables.length && (await db.select({ number: sql`number` }).from(sql`migrations`)).length)
    return;
  const names = otherTables.slice(0, MAX_LISTED_TABLES).map(({ name }) => name);
  if (otherTables.length > MAX_LISTED_TABLES) names.push("…");
  throw new Error(
    `The PostgreSQL schema contains tables of another application (${names.join(", ")}). Nothing was changed. ` +
      "Set --database or RAGCAUSE_DATABASE_URL to an empty database.",
  );
}
