import { LRUCache } from "lru-cache";
import { selectMarks, type MarkRow } from "@/db/chunks";
import type { Db } from "@/db/db";
import type { Passage } from "@/lib/assembly/answer";
import { hashChunkText, KEY_LENGTH } from "@/lib/assembly/chunk-keys";
import { getPassageTitle } from "@/lib/assembly/passage-title";
import { loadMasks, loadStrictMask } from "@/lib/pipeline/traces/load-masks";
import { maskText } from "@/lib/ingest/masking/mask-text";
import type { Mask } from "@/lib/ingest/masking/masking";
import type { ChunkFingerprint } from "@/lib/pipeline/views/marks";

export type CreateFingerprint = (key: string, passage: Passage) => ChunkFingerprint;

/** The marks that apply to a chunk, its own first. */
export type FindMarks = (key: string, passage: Passage) => MarkRow[];

// Masking costs about 20 µs a chunk, and every retrieval in a project with marks needs it.
const fingerprintCaches = new WeakMap<Mask, LRUCache<string, ChunkFingerprint>>();

export async function loadFingerprinter(db: Db, project: string): Promise<CreateFingerprint> {
  const [projectMask, strictMask] = [(await loadMasks(db))(project), await loadStrictMask(db, project)];
  const hashVariants = (text: string | null): string[] =>
    text ? [...new Set([text, maskText(text, projectMask), maskText(text, strictMask)])].map(hashChunkText) : [];
  const cache = fingerprintCaches.getOrInsertComputed(projectMask, () => new LRUCache({ max: 20_000 }));
  return (key, passage) => {
    const fingerprint = cache.get(key) ?? {
      textHashes: hashVariants(passage.text),
      titleHashes: hashVariants(getPassageTitle(passage)),
    };
    cache.set(key, fingerprint);
    return fingerprint;
  };
}

export const listTextHashes = ({ key, fingerprint }: MarkRow): string[] =>
  fingerprint?.textHashes ?? [key.slice(KEY_LENGTH.document)];

/** Equal text under two titles can be right in one document and wrong in the other. */
function haveDifferentTitles(first: string[], second: string[] = []): boolean {
  return first.length > 0 && second.length > 0 && !first.some((titleHash) => second.includes(titleHash));
}

/** A mark applies to its own chunk, and to every chunk of `project` with the same text and no other title. */
export async function loadMarks(db: Db, project: string): Promise<FindMarks> {
  const rows = await selectMarks(db, project);
  if (rows.length === 0) return () => [];
  const createFingerprint = await loadFingerprinter(db, project);
  const rowByKey = new Map(rows.map((row) => [row.key, row]));
  const rowsByTextHash = new Map<string, MarkRow[]>();
  for (const row of rows)
    for (const textHash of listTextHashes(row)) rowsByTextHash.getOrInsert(textHash, []).push(row);
  return (key, passage) => {
    const { textHashes, titleHashes } = createFingerprint(key, passage);
    const sameText = textHashes
      .flatMap((textHash) => rowsByTextHash.get(textHash) ?? [])
      .filter(({ fingerprint }) => !haveDifferentTitles(titleHashes, fingerprint?.titleHashes));
    return [...new Set([rowByKey.get(key) ?? [], sameText].flat())];
  };
}
