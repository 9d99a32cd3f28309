import { deleteDocumentChunks, insertChunks, selectChunksByPrefix } from "@/db/chunks";
import type { Db } from "@/db/db";
import { deleteDocument, insertDocuments, selectDocument } from "@/db/documents";
import { enqueueLatestLookups } from "@/db/lookups";
import { incrementRevision, setSetting } from "@/db/settings";
import { getMonotonicTimestamp } from "@/db/timestamp";
import { buildChunkKey } from "@/lib/assembly/chunk-keys";
import { loadMasks } from "@/lib/pipeline/traces/load-masks";
import { maskRecord } from "@/lib/ingest/masking/mask-record";
import type { Mask } from "@/lib/ingest/masking/masking";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { splitPassages } from "./split-passages";
import { computeUploadHash, computeUploadKey, getUploadTitle, type IfExists, type DocumentUpload } from "./upload";

const ZERO_USAGE = { retrieved: 0, shown: 0, used: 0 };
/** The delay lets the next part of a sync arrive first. */
const REQUEUE_OPTIONS = { limit: 2000, delayMs: 500 };

async function handleDocumentsChange(db: Db, project: string): Promise<void> {
  await enqueueLatestLookups(db, project, REQUEUE_OPTIONS);
  await incrementRevision(db);
}

async function storeUpload(db: Db, project: string, upload: DocumentUpload, mask: Mask): Promise<void> {
  // The key and the hash are of the upload as sent, so that a sync can tell that it has not changed.
  const key = computeUploadKey(project, upload.source);
  const masked = maskRecord(upload, mask, ["modifiedAt"]);
  const { source, text, modifiedAt } = masked;
  const name = truncateLine(getUploadTitle(masked), 200);
  const previousFirstTimes = new Map(
    (await selectChunksByPrefix(db, project, key, 1e6)).map((chunk) => [chunk.key, chunk.firstAt]),
  );
  const reportedTime = Math.min(getMonotonicTimestamp(), modifiedAt ? Date.parse(modifiedAt) * 1000 : Infinity);
  const stored = await selectDocument(db, project, key);
  // Some tools give every file one fixed date. A changed text cannot be as old as the one that it replaces.
  const firstAt =
    stored && reportedTime <= stored.firstAt && stored.hash !== computeUploadHash(upload)
      ? getMonotonicTimestamp()
      : reportedTime;
  await deleteDocument(db, project, key);
  await deleteDocumentChunks(db, project, key);
  await insertDocuments(db, [
    {
      project,
      key,
      name,
      source,
      hash: computeUploadHash(upload),
      origin: upload.origin ?? null,
      ...ZERO_USAGE,
      firstAt,
    },
  ]);
  const chunkRows = splitPassages(text).map((passage, index) => {
    const passageKey = buildChunkKey(key, passage);
    return {
      project,
      key: passageKey,
      uploaded: true,
      seq: getMonotonicTimestamp(),
      ...ZERO_USAGE,
      // A passage that the edit did not change keeps its `firstAt`.
      firstAt: Math.min(firstAt, previousFirstTimes.get(passageKey) ?? Infinity),
      id: `${source}#${index + 1}`,
      metadata: { title: name, source },
      textKey: null,
      text: passage,
      embedding: null,
    };
  });
  await insertChunks(db, chunkRows);
}

/** Gives each upload the source to store it under, or returns the first source that `ifExists` rejects. */
async function resolveSources(
  db: Db,
  project: string,
  uploads: DocumentUpload[],
  ifExists: IfExists,
): Promise<DocumentUpload[] | { rejectedSource: string }> {
  if (ifExists === "replace") return uploads;
  const batchHashes = new Map<string, string>();
  async function isAvailable(source: string, hash: string): Promise<boolean> {
    const key = computeUploadKey(project, source);
    return hash === (batchHashes.get(key) ?? (await selectDocument(db, project, key))?.hash ?? hash);
  }
  const resolved: DocumentUpload[] = [];
  for (const upload of uploads) {
    const hash = computeUploadHash(upload);
    let { source } = upload;
    for (let copyNumber = 2; !(await isAvailable(source, hash)); copyNumber++) {
      if (ifExists === "reject") return { rejectedSource: source };
      // The number goes before the extension, and before a URL's query, part of which `computeUploadKey` may ignore.
      source = upload.source.replace(/(?:\.\w{1,10})?(?:\?.*)?$/s, ` (${copyNumber})$&`);
    }
    batchHashes.set(computeUploadKey(project, source), hash);
    resolved.push({ ...upload, source });
  }
  return resolved;
}

export async function storeUploads(
  db: Db,
  project: string,
  uploads: DocumentUpload[],
  ifExists: IfExists,
): Promise<{ ids: string[] } | { rejectedSource: string }> {
  const resolved = await resolveSources(db, project, uploads, ifExists);
  if (!Array.isArray(resolved)) return resolved;
  const mask = (await loadMasks(db))(project);
  for (const upload of resolved) await storeUpload(db, project, upload, mask);
  await handleDocumentsChange(db, project);
  return { ids: resolved.map(({ source }) => computeUploadKey(project, source)) };
}

/** False when there is no such upload. */
export async function removeUpload(db: Db, project: string, key: string): Promise<boolean> {
  if (!(await selectDocument(db, project, key))?.hash) return false;
  await deleteDocument(db, project, key);
  await deleteDocumentChunks(db, project, key);
  await setSetting(db, "lastDeletionAt", Date.now());
  await handleDocumentsChange(db, project);
  return true;
}
