import { hash } from "node:crypto";
import { desc, inArray, lte } from "drizzle-orm";
import type { AnswerRow } from "./answers";
import { changeCounts, selectExpiredCounts, type AnswerDimensions, type CountedAnswer } from "./counts";
import { createBulkInsert, type Db } from "./db";
import { DIMENSIONS, expiredAnswers } from "./schema";

const DAY_US = 86_400_000_000;
const LOOKUP_BATCH_SIZE = 1000;
/** The size of a row on SQLite, with its share of half-filled pages. */
export const EXPIRED_ANSWER_BYTES = 44;

const hashAnswerId = (project: string, answerId: string): number =>
  hash("sha1", answerId + project, "buffer").readUIntBE(0, 6);
const hashDimensions = (row: AnswerDimensions): number =>
  hash("sha1", JSON.stringify(DIMENSIONS.map((name) => row[name])), "buffer").readInt32BE();

const insertRows = createBulkInsert(expiredAnswers, (insert) => insert.onConflictDoNothing());

/** Adds deleted answers to the expired counts, so that their releases keep their totals. */
export async function addExpiredAnswers(db: Db, rows: AnswerRow[]): Promise<void> {
  await changeCounts(
    db,
    rows.map((row) => ({ ...row, expired: true })),
    [],
  );
  await insertRows(
    db,
    rows.map((row) => ({
      answerHash: hashAnswerId(row.project, row.id),
      day: Math.floor(row.at / DAY_US),
      dimensionsHash: hashDimensions(row),
      durationUs: row.durationUs,
      cost: row.cost,
    })),
  );
}

/** Subtracts from the expired counts each of `answers` that retention deleted earlier, so that it counts once. */
export async function removeExpiredAnswers(db: Db, answers: Pick<AnswerRow, "project" | "id">[]): Promise<void> {
  if ((await db.select().from(expiredAnswers).limit(1)).length === 0) return;
  const projectByHash = new Map(answers.map(({ project, id }) => [hashAnswerId(project, id), project]));
  const countsByDay = new Map<string, Map<number, AnswerDimensions>>();
  const removed: CountedAnswer[] = [];
  for (const hashes = [...projectByHash.keys()]; hashes.length;) {
    const isInBatch = inArray(expiredAnswers.answerHash, hashes.splice(0, LOOKUP_BATCH_SIZE));
    const deletedRows = await db.delete(expiredAnswers).where(isInBatch).returning();
    for (const { answerHash, day, dimensionsHash, durationUs, cost } of deletedRows) {
      const project = projectByHash.get(answerHash)!;
      const key = `${day} ${project}`;
      if (!countsByDay.has(key)) {
        const counts = await selectExpiredCounts(db, project, day * DAY_US);
        countsByDay.set(key, new Map(counts.map((count) => [hashDimensions(count), count])));
      }
      const count = countsByDay.get(key)!.get(dimensionsHash);
      if (count) removed.push({ ...count, durationUs, cost, uses: Buffer.alloc(0), faultyChunkKey: null });
    }
  }
  await changeCounts(db, [], removed);
}

/** Returns the `day` of the newest row after the newest `rowLimit` rows, or undefined if there is no such row. */
export async function selectExcessExpiredDay(db: Db, rowLimit: number): Promise<number | undefined> {
  const { day } = expiredAnswers;
  return (await db.select({ day }).from(expiredAnswers).orderBy(desc(day)).limit(1).offset(rowLimit))[0]?.day;
}

/** The answers of `day` and earlier stay in the counts, and are no longer recognized when they arrive again. */
export async function pruneExpiredAnswers(db: Db, day: number): Promise<void> {
  await db.delete(expiredAnswers).where(lte(expiredAnswers.day, day));
}
