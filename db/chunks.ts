import { and, desc, eq, getTableColumns, gt, gte, inArray, lt, sql, type SQL } from "drizzle-orm";
import type { Passage } from "@/lib/assembly/answer";
import { KEY_LENGTH } from "@/lib/assembly/chunk-keys";
import { createBulkInsert, createPreparedQuery, type Db } from "./db";
import { chunkMarks, chunks, texts } from "./schema";

export type ChunkRow = typeof chunks.$inferSelect;
export type MarkRow = typeof chunkMarks.$inferSelect;
export type StoredChunk = Omit<ChunkRow, "text" | "textKey"> & Passage;

export const insertChunks = createBulkInsert(chunks, (insert) => insert.onConflictDoNothing());

export async function storeChunkEmbeddings(
  db: Db,
  project: string,
  rows: Pick<ChunkRow, "key" | "embedding">[],
): Promise<void> {
  for (const { key, embedding } of rows)
    await db
      .update(chunks)
      .set({ embedding })
      .where(and(eq(chunks.project, project), eq(chunks.key, key)));
}

/** SQL condition: the hexadecimal key in `column` starts with `prefix`. */
export function hasKeyPrefix(column: Parameters<typeof gte>[0], prefix: string): SQL | undefined {
  return and(gte(column, prefix), lt(column, `${prefix}g`));
}

async function selectChunksWhere(
  db: Db,
  project: string,
  where: SQL | undefined,
  order: SQL[],
  limit: number,
): Promise<StoredChunk[]> {
  const rows = await db
    .select({ ...getTableColumns(chunks), bytes: texts.bytes })
    .from(chunks)
    .leftJoin(texts, and(eq(texts.project, chunks.project), eq(texts.key, chunks.textKey)))
    .where(and(eq(chunks.project, project), where))
    .orderBy(...order)
    .limit(limit);
  return rows.map(({ bytes, textKey: _key, ...row }) => ({
    ...row,
    score: null,
    text: row.text ?? String(bytes ?? ""),
  }));
}

export async function selectChunks(db: Db, project: string, keys: string[]): Promise<StoredChunk[]> {
  return keys.length ? await selectChunksWhere(db, project, inArray(chunks.key, keys), [], keys.length) : [];
}

/** Ordered by retrieval count, descending, then by `seq`, which is document order for an upload. */
export async function selectChunksByPrefix(
  db: Db,
  project: string,
  prefix: string,
  limit: number,
): Promise<StoredChunk[]> {
  return await selectChunksWhere(
    db,
    project,
    hasKeyPrefix(chunks.key, prefix),
    [desc(chunks.retrieved), sql`${chunks.seq}`],
    limit,
  );
}

/** Selects the chunks whose `seq` is between `after` and `before` (exclusive), newest first. */
export async function selectLatestChunks(
  db: Db,
  { project, uploaded }: Pick<ChunkRow, "project" | "uploaded">,
  { after, before, limit }: { after: number; before: number; limit: number },
): Promise<StoredChunk[]> {
  const where = and(eq(chunks.uploaded, uploaded), gt(chunks.seq, after), lt(chunks.seq, before));
  return await selectChunksWhere(db, project, where, [desc(chunks.seq)], limit);
}

/** The chunks of any document whose keys end in one of `textHashes`. It reads all of the project's keys. */
export async function selectChunkKeysByText(db: Db, project: string, textHashes: string[]): Promise<string[]> {
  const textHash = sql`substr(${chunks.key}, ${sql.raw(String(KEY_LENGTH.document + 1))})`;
  const rows = await db
    .select({ key: chunks.key })
    .from(chunks)
    .where(and(eq(chunks.project, project), inArray(textHash, textHashes)));
  return rows.map(({ key }) => key);
}

export async function deleteDocumentChunks(db: Db, project: string, documentKey: string): Promise<void> {
  await db.delete(chunks).where(and(eq(chunks.project, project), hasKeyPrefix(chunks.key, documentKey)));
}

const selectMarkRows = createPreparedQuery((db) =>
  db
    .select()
    .from(chunkMarks)
    .where(eq(chunkMarks.project, sql.placeholder("project"))),
);

export async function selectMarks(db: Db, project: string): Promise<MarkRow[]> {
  return await selectMarkRows(db).execute({ project });
}

export async function selectMarkedProjects(db: Db): Promise<string[]> {
  return (await db.selectDistinct({ project: chunkMarks.project }).from(chunkMarks)).map(({ project }) => project);
}

export async function insertMark(db: Db, row: MarkRow): Promise<void> {
  await db.insert(chunkMarks).values(row);
}

export async function deleteMark(db: Db, { project, key }: MarkRow): Promise<void> {
  await db.delete(chunkMarks).where(and(eq(chunkMarks.project, project), eq(chunkMarks.key, key)));
}
