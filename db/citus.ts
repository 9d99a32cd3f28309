import { getTableName, sql } from "drizzle-orm";
import { executeStatement, type Db } from "./db";
import { isPostgres } from "./engine";
import { PER_TRACE_TABLES } from "./per-trace";
import { jobs } from "./schema";

/** Excludes `jobs`: claiming from it locks rows, which Citus supports on one shard only. */
export const DISTRIBUTED_TABLE_NAMES = [
  ...PER_TRACE_TABLES.filter((table) => table !== jobs).map(getTableName),
  "search",
];

async function runIfCitus(db: Db, statement: string): Promise<void> {
  if (!isPostgres) return;
  await executeStatement(
    db,
    sql.raw(`do $$ begin if to_regclass('pg_dist_partition') is not null then ${statement}; end if; end $$`),
  );
}

const TABLE_NAME_LIST = `unnest(array['${DISTRIBUTED_TABLE_NAMES.join("', '")}']) name`;

/**
 * When Citus distributes a table, a copy of its rows stays on the coordinator. No erasure would reach that copy, and a
 * migration that adds a constraint would fail on it.
 */
export async function truncateCoordinatorCopies(db: Db): Promise<void> {
  await runIfCitus(
    db,
    `perform truncate_local_data_after_distributing_table(logicalrelid)
    from pg_dist_partition join ${TABLE_NAME_LIST} on logicalrelid = to_regclass(name)
    where pg_relation_size(logicalrelid) > 0`,
  );
}

/** If the database has the Citus extension, distributes the per-trace tables by `trace_id`. */
export async function distributeTables(db: Db): Promise<void> {
  await runIfCitus(
    db,
    `perform create_distributed_table(name::regclass, 'trace_id') from ${TABLE_NAME_LIST}
    where name::regclass not in (select logicalrelid from pg_dist_partition)`,
  );
  await truncateCoordinatorCopies(db);
}
