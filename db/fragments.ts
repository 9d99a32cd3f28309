import { and, asc, eq, between, getTableColumns, isNull, lte, notExists, sql } from "drizzle-orm";
import { TEXT_KEY_BYTES, type Fragment } from "@/lib/ingest/otlp/fragment";
import type { NewFragment } from "@/lib/ingest/otlp/pack-batch";
import { createBulkInsert, isInList, toListParameter, buildListTable, createPreparedQuery, type Db } from "./db";
import { fragments, texts } from "./schema";

export interface StoredFragment extends Fragment {
  seq: number;
  project: string;
  receivedAt: number;
}

const joinHex = (items: string[]): Buffer => Buffer.from(items.join(""), "hex");

export function splitHex(bytes: Buffer, size: number): string[] {
  return Array.from({ length: bytes.length / size }, (_, i) => bytes.toString("hex", i * size, (i + 1) * size));
}

const hasTraceId = eq(fragments.traceId, sql.placeholder("traceId"));
const selectSpanIdRows = createPreparedQuery((db) =>
  db.select({ project: fragments.project, spanIds: fragments.spanIds }).from(fragments).where(hasTraceId),
);

/** Returns one entry per fragment of the trace. */
export async function selectSpanIds(db: Db, traceId: string): Promise<{ project: string; spanIds: string[] }[]> {
  const rows = await selectSpanIdRows(db).execute({ traceId });
  return rows.map(({ project, spanIds }) => ({ project, spanIds: splitHex(spanIds, 8) }));
}

const selectSpanIdRowsOfTraces = createPreparedQuery((db) =>
  db
    .select({ traceId: fragments.traceId, project: fragments.project, spanIds: fragments.spanIds })
    .from(fragments)
    .where(isInList(fragments.traceId, "traceIds")),
);

/** Like `selectSpanIds`, for many traces. Omits a trace that has no fragment. */
export async function selectSpanIdsByTrace(
  db: Db,
  traceIds: string[],
): Promise<Map<string, { project: string; spanIds: string[] }[]>> {
  const traces = new Map<string, { project: string; spanIds: string[] }[]>();
  for (const { traceId, project, spanIds } of await selectSpanIdRowsOfTraces(db).execute({
    traceIds: toListParameter(traceIds),
  })) {
    traces.getOrInsert(traceId, []).push({ project, spanIds: splitHex(spanIds, 8) });
  }
  return traces;
}

const insertRows = createBulkInsert(fragments);

export async function insertFragments(db: Db, newFragments: (NewFragment & StoredFragment)[]): Promise<void> {
  const rows = newFragments.map(({ traceId, seq, project, receivedAt, spanIds, textKeys, body }) => ({
    traceId,
    seq,
    project,
    receivedAt,
    spanIds: joinHex(spanIds),
    textKeys: joinHex(textKeys),
    body: body as Buffer,
  }));
  await insertRows(db, rows);
}

const selectRows = createPreparedQuery((db) =>
  db
    .select()
    .from(fragments)
    .where(and(hasTraceId, between(fragments.seq, sql.placeholder("firstSeq"), sql.placeholder("lastSeq"))))
    .orderBy(asc(fragments.seq)),
);

/** Inclusive bounds on `fragments.seq`. */
interface SeqRange {
  firstSeq?: number;
  lastSeq?: number;
}

const parseFragmentRow = (row: typeof fragments.$inferSelect): StoredFragment => ({
  ...row,
  textKeys: splitHex(row.textKeys, TEXT_KEY_BYTES),
});

const MAX_PREFETCHED = { fragments: 8, bodyBytes: 100_000 };
const selectLeadingRows = createPreparedQuery((db) =>
  db
    .select({
      ...getTableColumns(fragments),
      body: sql<Buffer | null>`case when length(${fragments.body}) <= ${MAX_PREFETCHED.bodyBytes} then ${fragments.body} end`,
    })
    .from(fragments)
    .where(and(isInList(fragments.traceId, "traceIds"), lte(fragments.seq, MAX_PREFETCHED.fragments + 1)))
    .orderBy(asc(fragments.seq)),
);
const prefetchedTraces = new WeakMap<Db, Map<string, StoredFragment[]>>();

/**
 * Selects the fragments of the small traces among `traceIds` in one query, and returns them. Until the next call,
 * `selectFragments` returns them without a query, so nothing but the caller may read through `db`.
 */
export async function prefetchFragments(db: Db, traceIds: string[]): Promise<StoredFragment[]> {
  const traces = new Map<string, StoredFragment[]>();
  prefetchedTraces.set(db, traces);
  const rows = await selectLeadingRows(db).execute({ traceIds: toListParameter(traceIds) });
  for (const [traceId, traceRows] of Map.groupBy(rows, (row) => row.traceId))
    if (traceRows.length <= MAX_PREFETCHED.fragments && traceRows.every(({ body }) => body))
      traces.set(
        traceId,
        traceRows.map((row) => parseFragmentRow({ ...row, body: row.body! })),
      );
  return [...traces.values()].flat();
}

export async function selectFragments(
  db: Db,
  traceId: string,
  { firstSeq = 1, lastSeq = 2 ** 31 - 1 }: SeqRange = {},
): Promise<StoredFragment[]> {
  const prefetched = prefetchedTraces.get(db)?.get(traceId);
  if (prefetched) return prefetched.filter(({ seq }) => seq >= firstSeq && seq <= lastSeq);
  return (await selectRows(db).execute({ traceId, firstSeq, lastSeq })).map(parseFragmentRow);
}

const selectRowsBySeq = createPreparedQuery((db) =>
  db
    .select()
    .from(fragments)
    .where(and(hasTraceId, isInList(fragments.seq, "seqs")))
    .orderBy(asc(fragments.seq)),
);

export async function selectFragmentsBySeq(db: Db, traceId: string, seqs: number[]): Promise<StoredFragment[]> {
  return (await selectRowsBySeq(db).execute({ traceId, seqs: toListParameter(seqs) })).map(parseFragmentRow);
}

const hasProject = eq(texts.project, sql.placeholder("project"));
const requestedKey = sql<string>`requested.value`;
const selectMissing = createPreparedQuery((db) =>
  db
    .select({ key: requestedKey })
    .from(buildListTable("keys", "requested"))
    .where(
      notExists(
        db
          .select({ key: texts.key })
          .from(texts)
          .where(and(hasProject, eq(texts.key, requestedKey), isNull(texts.markedAt))),
      ),
    ),
);
const upsertTexts = createBulkInsert(texts, (insert) =>
  insert.onConflictDoUpdate({ target: [texts.project, texts.key], set: { markedAt: null } }),
);

/** Returns the `keys` whose text is not stored or is marked for deletion. */
export async function selectMissingTextKeys(db: Db, project: string, keys: string[]): Promise<string[]> {
  return (await selectMissing(db).execute({ project, keys: toListParameter(keys) })).map(({ key }) => key);
}

/**
 * Most texts already exist, so it queries for the missing ones first. Keys are sorted to prevent a deadlock between
 * nodes.
 */
export async function insertTexts(db: Db, project: string, bytesByKey: Map<string, Uint8Array>): Promise<void> {
  const keys = (await selectMissingTextKeys(db, project, [...bytesByKey.keys()])).sort();
  await upsertTexts(
    db,
    keys.map((key) => ({ project, key, bytes: bytesByKey.get(key) as Buffer, markedAt: null })),
  );
}

const selectTextRows = createPreparedQuery((db) =>
  db
    .select({ key: texts.key, bytes: texts.bytes })
    .from(texts)
    .where(and(hasProject, isInList(texts.key, "keys"))),
);

export async function selectTexts(db: Db, project: string, keys: string[]): Promise<{ key: string; bytes: Buffer }[]> {
  return await selectTextRows(db).execute({ project, keys: toListParameter(keys) });
}
