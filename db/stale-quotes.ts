import { and, eq, isNotNull, notExists } from "drizzle-orm";
import type { Db } from "./db";
import { answers, chunks, replays } from "./schema";

async function selectStaleQuoteIds(db: Db, table: typeof answers | typeof replays): Promise<string[]> {
  // `distinct` makes Citus evaluate this first. It cannot join a distributed table to `chunks` directly.
  const quotes = db
    .selectDistinct({ id: table.id, project: table.project, quoted: table.quoted })
    .from(table)
    .where(isNotNull(table.quoted))
    .as("quotes");
  const isQuoted = and(eq(chunks.project, quotes.project), eq(chunks.key, quotes.quoted));
  const rows = await db
    .select({ id: quotes.id })
    .from(quotes)
    .where(notExists(db.select({ key: chunks.key }).from(chunks).where(isQuoted)));
  return rows.map(({ id }) => id);
}

/** The answers whose look-up quotes a chunk that has been deleted. */
export const selectStaleQuotes = (db: Db): Promise<string[]> => selectStaleQuoteIds(db, answers);

/** The replays that quote a chunk that has been deleted. */
export const selectStaleQuoteReplayIds = (db: Db): Promise<string[]> => selectStaleQuoteIds(db, replays);
