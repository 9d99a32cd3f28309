import { and, eq, getTableColumns, inArray, sql } from "drizzle-orm";
import type { AnswerRow } from "./answers";
import { selectIncompleteRollup, updateRollupBackfill } from "./attribute-rollups";
import { changeCounts } from "./counts";
import { createPreparedQuery, type Db } from "./db";
import { selectAnswerSummaries } from "./list-answers";
import { answers, DIMENSIONS } from "./schema";

const BATCH_SIZE = 500;
const COLUMN_NAMES = [
  "traceId",
  "id",
  "at",
  "durationUs",
  "cost",
  "rollupTokens",
  "uses",
  "faultyChunkKey",
  ...DIMENSIONS,
] as const;
const columns = Object.fromEntries(COLUMN_NAMES.map((name) => [name, getTableColumns(answers)[name]]));

const updateTokens = createPreparedQuery((db) =>
  db
    .update(answers)
    .set({ rollupTokens: sql`${sql.placeholder("tokens")}` })
    .where(and(eq(answers.traceId, sql.placeholder("traceId")), eq(answers.id, sql.placeholder("id")))),
);

/**
 * Adds the next batch of earlier answers to an incomplete attribute rollup, newest first. No other write of answers
 * may run concurrently. Returns false if every rollup was already complete.
 */
export async function backfillAttributeRollup(db: Db): Promise<boolean> {
  const rollup = await selectIncompleteRollup(db);
  if (!rollup?.backfill) return false;
  const { project, token } = rollup;
  const { filter, before } = rollup.backfill;
  const page = { before, limit: BATCH_SIZE };
  const timestamps = (await selectAnswerSummaries(db, { ...filter, project, withEvals: true }, page)).map(
    ({ at }) => at,
  );
  const rows = (await db.select(columns).from(answers).where(inArray(answers.at, timestamps))) as Pick<
    AnswerRow,
    (typeof COLUMN_NAMES)[number]
  >[];
  const uncountedRows = rows.filter((row) => row.project === project && !row.rollupTokens?.includes(token));
  for (const { traceId, id, rollupTokens } of uncountedRows)
    await updateTokens(db).execute({ traceId, id, tokens: JSON.stringify([...(rollupTokens ?? []), token]) });
  await changeCounts(
    db,
    uncountedRows.map((row) => ({ ...row, rollupTokens: [token] })),
    uncountedRows.map((row) => ({ ...row, rollupTokens: null })),
  );
  const lastTimestamp = timestamps[BATCH_SIZE - 1];
  await updateRollupBackfill(db, { ...rollup, backfill: lastTimestamp ? { filter, before: lastTimestamp } : null });
  return true;
}
