import { and, eq, sql, type SQL } from "drizzle-orm";
import { createPreparedQuery, type Db, isInList } from "./db";
import { isPostgres } from "./engine";
import type { answers, jobs } from "./schema";

export interface AnswerKey {
  traceId: string;
  id: string;
}

/** Creates a function that deletes the rows of `table` that belong to the given answers and match `condition`. */
export function createAnswerDelete(
  table: typeof answers | typeof jobs,
  condition?: SQL,
): (db: Db, keys: AnswerKey[]) => Promise<void> {
  const matchesKeys = isPostgres
    ? and(isInList(table.traceId, "traceIds"), isInList(table.id, "ids"))
    : and(eq(table.traceId, sql.placeholder("traceId")), eq(table.id, sql.placeholder("id")));
  const statement = createPreparedQuery((db) => db.delete(table).where(and(matchesKeys, condition)));
  return async (db, keys) => {
    // SQLite would look up every combination of the two lists.
    if (!isPostgres) for (const { traceId, id } of keys) await statement(db).execute({ traceId, id });
    else if (keys.length > 0)
      await statement(db).execute({ traceIds: keys.map((key) => key.traceId), ids: keys.map((key) => key.id) });
  };
}
