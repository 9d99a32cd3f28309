import { and, eq, gt, isNotNull, sql } from "drizzle-orm";
import { TEXT_KEY_BYTES } from "@/lib/ingest/otlp/fragment";
import { createPreparedQuery, isInList, toListParameter, type Db } from "./db";
import { splitHex } from "./fragments";
import { chunks, fragments, texts } from "./schema";
import { lockAllWrites } from "./transaction";

// Traces and chunks share texts, and reference counting would cost a write per use. So deleting a trace or chunk only
// sets `markedAt` on its texts. Garbage collection deletes the unreferenced ones, and an insert clears the mark.

const matchesText = and(eq(texts.project, sql.placeholder("project")), eq(texts.key, sql.placeholder("key")));
const markRows = createPreparedQuery((db) =>
  db
    .update(texts)
    .set({ markedAt: sql`${sql.placeholder("now")}` })
    .where(and(eq(texts.project, sql.placeholder("project")), isInList(texts.key, "keys"))),
);

export async function markTextsForDeletion(db: Db, project: string, keys: string[]): Promise<void> {
  lockAllWrites(db);
  await markRows(db).execute({ project, keys: toListParameter([...new Set(keys)]), now: Date.now() });
}

export interface MarkedText {
  project: string;
  key: string;
  markedAt: number | null;
}

export async function selectMarkedTexts(db: Db, limit: number): Promise<MarkedText[]> {
  return await db
    .select({ project: texts.project, key: texts.key, markedAt: texts.markedAt })
    .from(texts)
    .where(isNotNull(texts.markedAt))
    .limit(limit);
}

type TextReferencePages = AsyncGenerator<{ project: string; keys: string[] }[]>;

/** The texts that each fragment and each chunk uses, a page at a time. */
export async function* scanTextReferences(db: Db): TextReferencePages {
  yield* scanFragmentReferences(db);
  yield* scanChunkReferences(db);
}

async function* scanChunkReferences(db: Db): TextReferencePages {
  for (let after = { project: "", key: "" }; ;) {
    const rows = await db
      .select({ project: chunks.project, key: chunks.key, textKey: chunks.textKey })
      .from(chunks)
      .where(gt(sql`(${chunks.project}, ${chunks.key})`, sql`(${after.project}, ${after.key})`))
      .orderBy(chunks.project, chunks.key)
      .limit(2000);
    const last = rows.at(-1);
    if (!last) return;
    yield rows.map(({ project, textKey }) => ({ project, keys: textKey ? [textKey] : [] }));
    after = last;
  }
}

async function* scanFragmentReferences(db: Db): TextReferencePages {
  for (let after = { traceId: "", seq: 0 }; ;) {
    const rows = await db
      .select({ traceId: fragments.traceId, seq: fragments.seq, project: fragments.project, keys: fragments.textKeys })
      .from(fragments)
      .where(gt(sql`(${fragments.traceId}, ${fragments.seq})`, sql`(${after.traceId}, ${after.seq})`))
      .orderBy(fragments.traceId, fragments.seq)
      .limit(2000);
    const last = rows.at(-1);
    if (!last) return;
    yield rows.map(({ project, keys }) => ({ project, keys: splitHex(keys, TEXT_KEY_BYTES) }));
    after = last;
  }
}

const isStillMarked = and(matchesText, eq(texts.markedAt, sql.placeholder("markedAt")));
const unmarkText = createPreparedQuery((db) => db.update(texts).set({ markedAt: null }).where(isStillMarked));
const deleteRow = createPreparedQuery((db) => db.delete(texts).where(isStillMarked));

export async function sweepMarkedTexts(db: Db, markedTexts: (MarkedText & { used: boolean })[]): Promise<void> {
  lockAllWrites(db);
  for (const text of markedTexts) await (text.used ? unmarkText : deleteRow)(db).execute({ ...text });
}
