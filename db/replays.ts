import { and, desc, eq, isNotNull, sql, type SQL } from "drizzle-orm";
import type { Cause } from "@/lib/diagnosis/diagnosis";
import type { AnswerRow } from "./answers";
import { createPreparedQuery, type Db } from "./db";
import { enqueueJob } from "./jobs";
import { replays } from "./schema";

export type ReplayRow = typeof replays.$inferSelect;

/** A replay's id starts with its trace id. */
const hasId = (id: string): SQL | undefined => and(eq(replays.traceId, id.slice(0, 32)), eq(replays.id, id));
/** Written to match the partial index `replays_pending`. */
const isPending = sql`${replays.state} in ('running', 'grading')`;

/** The replays of single answers run before those of groups. */
export async function enqueueReplay(db: Db, { traceId, project, id, groupReplayId }: ReplayRow): Promise<void> {
  await enqueueJob(db, "replay", { traceId, project, id, priority: groupReplayId ? 1 : 0 });
}

export async function insertReplay(db: Db, row: ReplayRow): Promise<void> {
  await db.insert(replays).values(row);
  await enqueueReplay(db, row);
}

export async function updateReplay(db: Db, id: string, fields: Partial<ReplayRow>): Promise<void> {
  await db
    .update(replays)
    .set({ ...fields, updatedAt: Date.now() })
    .where(hasId(id));
}

export async function selectReplay(db: Db, id: string): Promise<ReplayRow | undefined> {
  return (await db.select().from(replays).where(hasId(id)))[0];
}

/** Newest first. */
export async function selectAnswerReplays(db: Db, { traceId, id }: AnswerRow, limit: number): Promise<ReplayRow[]> {
  return await db
    .select()
    .from(replays)
    .where(and(eq(replays.traceId, traceId), eq(replays.answerId, id)))
    .orderBy(desc(replays.createdAt))
    .limit(limit);
}

export async function selectGroupReplayRows(db: Db, groupReplayId: string): Promise<ReplayRow[]> {
  return await db.select().from(replays).where(eq(replays.groupReplayId, groupReplayId)).orderBy(replays.id);
}

/** Newest first. */
export async function selectGroupReplayIds(db: Db, project: string, fix: string, limit: number): Promise<string[]> {
  const rows = await db
    .selectDistinct({ id: sql<string>`${replays.groupReplayId}`, createdAt: replays.createdAt })
    .from(replays)
    .where(and(eq(replays.project, project), eq(replays.fix, fix)))
    .orderBy(desc(replays.createdAt))
    .limit(limit);
  return rows.map(({ id }) => id);
}

const selectPending = createPreparedQuery((db) =>
  db
    .select({ id: replays.id, updatedAt: replays.updatedAt })
    .from(replays)
    .where(and(isPending, eq(replays.state, "grading")))
    .orderBy(isNotNull(replays.groupReplayId), replays.createdAt),
);

/** The replays that wait for the local model. Oldest first, and those of groups last. */
export async function selectUngradedReplays(db: Db): Promise<Pick<ReplayRow, "id" | "updatedAt">[]> {
  return await selectPending(db).execute();
}

export async function endGroupReplay(
  db: Db,
  groupReplayId: string,
  fields: Pick<ReplayRow, "state" | "error">,
): Promise<void> {
  await db
    .update(replays)
    .set(fields)
    .where(and(eq(replays.groupReplayId, groupReplayId), isPending));
}

const selectCauseTests = createPreparedQuery((db) =>
  db
    .select({ cause: replays.provableCause, outcome: replays.outcome })
    .from(replays)
    .where(
      and(
        eq(replays.traceId, sql.placeholder("traceId")),
        eq(replays.answerId, sql.placeholder("id")),
        eq(replays.revision, sql.placeholder("revision")),
        isNotNull(replays.provableCause),
        isNotNull(replays.outcome),
      ),
    )
    .orderBy(desc(replays.createdAt)),
);

/** The cause that the answer's latest finished test has proven, if any. */
export async function selectReplayedCause(
  db: Db,
  { traceId, id, revision }: Pick<AnswerRow, "traceId" | "id" | "revision">,
): Promise<Cause | undefined> {
  const [latest] = await selectCauseTests(db).execute({ traceId, id, revision });
  return latest?.outcome === "fixed" ? latest.cause! : undefined;
}

export async function deleteReplay(db: Db, id: string): Promise<void> {
  await db.delete(replays).where(hasId(id));
}
