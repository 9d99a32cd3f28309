import { createPreparedQuery, isInList, toListParameter, type Db } from "./db";
import { feedback, judgements, replays, reviews } from "./schema";

const selectTraceIds = createPreparedQuery((db) => {
  const selectFrom = (table: typeof feedback | typeof judgements | typeof replays | typeof reviews) =>
    db.select({ traceId: table.traceId }).from(table).where(isInList(table.traceId, "traceIds"));
  return selectFrom(feedback).union(selectFrom(judgements)).union(selectFrom(replays)).union(selectFrom(reviews));
});

/** Those of `traceIds` that have a vote, a judgement, a replay or a review. */
export async function selectAnnotatedTraceIds(db: Db, traceIds: string[]): Promise<Set<string>> {
  const rows = await selectTraceIds(db).execute({ traceIds: toListParameter(traceIds) });
  return new Set(rows.map(({ traceId }) => traceId));
}
