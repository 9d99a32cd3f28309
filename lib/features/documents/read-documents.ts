import * as z from "zod";
import { selectChunks, selectChunksByPrefix, type StoredChunk } from "@/db/chunks";
import type { Db } from "@/db/db";
import { selectDocument, type DocumentRow } from "@/db/documents";
import { authorizeAction, authorizeAnswer } from "@/lib/features/auth/authorize";
import { getDocumentKey } from "@/lib/assembly/chunk-keys";
import { unpackChunkKeys, USAGE_KINDS, type UsageLevel } from "@/lib/diagnosis/chunk-usage";
import { sumBy } from "@/lib/shared/stats/summaries";
import { formatIsoTime } from "@/lib/shared/text/format";
import { addAttributeFilters, hasAttributeFilter, projectNameSchema } from "@/lib/pipeline/views/filter";
import { loadMarks } from "@/lib/pipeline/documents/match-marks";
import type { DocumentView, ChunkView } from "./responses";

const MAX_LISTED_CHUNKS = 200;

function toDocumentView({ key, project: _project, firstAt, ...row }: DocumentRow & { blamed: number }): DocumentView {
  return { id: key, ...row, uploaded: row.hash !== null, since: formatIsoTime(firstAt) };
}

async function buildChunkViews(
  db: Db,
  project: string,
  chunks: StoredChunk[],
  faultCounts: Map<string | null, number>,
): Promise<ChunkView[]> {
  const findMarks = await loadMarks(db, project);
  return chunks.map(({ key, id, text, metadata, retrieved, shown, used, firstAt, uploaded }, index) => ({
    id: key,
    document: getDocumentKey(key),
    chunkId: id,
    text,
    metadata,
    retrieved,
    shown,
    used,
    blamed: faultCounts.get(key) ?? 0,
    since: formatIsoTime(firstAt),
    mark: uploaded ? null : (findMarks(key, chunks[index]!)[0]?.mark ?? null),
  }));
}

export const documentScopeSchema = addAttributeFilters(z.object({ project: projectNameSchema }));
export type DocumentScope = z.infer<typeof documentScopeSchema>;

/** Replaces the usage counts of `views` with those of the answers that match `scope`, if it has an attribute. */
async function applyUsageFilter(scope: DocumentScope, views: (DocumentView | ChunkView)[]): Promise<void> {
  if (!hasAttributeFilter(scope)) return;
  const { reports } = await authorizeAction("read", scope.project);
  const usage = await reports.countFilteredUsage(
    scope,
    views.map(({ id }) => id),
  );
  for (const [index, view] of views.entries()) Object.assign(view, usage[index]);
}

export const documentListSchema = addAttributeFilters(
  z.object({
    project: projectNameSchema,
    uploaded: z.stringbool().default(false),
    /** Part of a name or a source. */
    q: z.string().trim().max(200).optional(),
    sort: z.enum(USAGE_KINDS).default("blamed"),
    offset: z.coerce.number().int().min(0).max(1e9).default(0),
    limit: z.coerce.number().int().min(1).max(1000).default(50),
  }),
);

export async function listDocuments(
  query: z.infer<typeof documentListSchema>,
): Promise<{ items: DocumentView[]; total: number }> {
  const { rows, total } = await (await authorizeAction("read", query.project)).reports.selectDocumentPage(query);
  return { items: rows.map(toDocumentView), total };
}

/** A document with its most retrieved chunks. `more` says that it has others. */
export async function getDocument(
  scope: DocumentScope,
  id: string,
): Promise<(DocumentView & { chunks: ChunkView[]; more: boolean }) | null> {
  const { project } = scope;
  const { db, reports } = await authorizeAction("read", project);
  const row = await selectDocument(db, project, id.slice(0, 100));
  if (!row) return null;
  const chunks = await selectChunksByPrefix(db, project, id, MAX_LISTED_CHUNKS + 1);
  const faultCounts = await reports.countAnswersByFaultyChunk(project, id);
  const document = toDocumentView({ ...row, blamed: sumBy([...faultCounts], ([, answers]) => answers) });
  const chunkViews = await buildChunkViews(db, project, chunks.slice(0, MAX_LISTED_CHUNKS), faultCounts);
  await applyUsageFilter(scope, [document, ...chunkViews]);
  chunkViews.sort((a, b) => b.retrieved - a.retrieved);
  return { ...document, chunks: chunkViews, more: chunks.length > MAX_LISTED_CHUNKS };
}

export async function getChunk(scope: DocumentScope, id: string): Promise<ChunkView | null> {
  const { project } = scope;
  const { db, reports } = await authorizeAction("read", project);
  const faultCounts = await reports.countAnswersByFaultyChunk(project, id);
  const chunkViews = await buildChunkViews(db, project, await selectChunks(db, project, [id]), faultCounts);
  await applyUsageFilter(scope, chunkViews);
  return chunkViews[0] ?? null;
}

export type ChunkStatus = Pick<ChunkView, "id" | UsageLevel | "mark">;

/**
 * Returns the usage counts and mark of each chunk that an answer retrieved, in order: kept chunks, then dropped ones.
 */
export async function getAnswerChunks(answerId: string): Promise<{ items: (ChunkStatus | null)[] } | null> {
  const context = await authorizeAnswer("read", answerId);
  if (!context) return null;
  const { db, row } = context;
  const keys = unpackChunkKeys(row.uses);
  const stored = new Map((await selectChunks(db, row.project, keys)).map((chunk) => [chunk.key, chunk]));
  const findMarks = await loadMarks(db, row.project);
  const items = keys.map((id) => {
    const chunk = stored.get(id);
    if (!chunk) return null;
    return {
      id,
      retrieved: chunk.retrieved,
      shown: chunk.shown,
      used: chunk.used,
      mark: findMarks(id, chunk)[0]?.mark ?? null,
    };
  });
  return { items };
}
