import { and, count, eq, sql, type SQL, type Table } from "drizzle-orm";
import { summarizeCounterDeltas } from "./counters";
import { createPreparedQuery, type Db } from "./db";
import { ORDER_INDEX_CONDITION, jobs, unmatchedFeedback } from "./schema";

/** Traces that wait to be analysed, answers that wait for a look-up, and feedback that waits for its answer. */
export type QueueLengths = Record<"traces" | "lookups" | "feedback", number>;

const createCountQuery = (table: Table, condition?: SQL): ((db: Db, limit: number) => Promise<number>) => {
  const query = createPreparedQuery((db) => {
    const rows = db
      .select({ one: sql`1`.as("one") })
      .from(table)
      .where(condition);
    return db.select({ length: count() }).from(rows.limit(sql.placeholder("limit")).as("matches"));
  });
  return async (db, limit) => (await query(db).execute({ limit }))[0]!.length;
};

const countTraces = createCountQuery(jobs, and(ORDER_INDEX_CONDITION, eq(jobs.kind, "analysis")));
const countLookups = createCountQuery(jobs, and(ORDER_INDEX_CONDITION, eq(jobs.kind, "lookup")));
const countFeedback = createCountQuery(unmatchedFeedback);

/** Each count is capped at `limit`. */
export async function countQueueLengths(db: Db, limit = Number.MAX_SAFE_INTEGER): Promise<QueueLengths> {
  return {
    // A batch that has left the queue is pending until its counters are applied.
    traces: (await countTraces(db, limit)) || (await summarizeCounterDeltas(db)).deltaCount,
    lookups: await countLookups(db, limit),
    feedback: await countFeedback(db, limit),
  };
}
