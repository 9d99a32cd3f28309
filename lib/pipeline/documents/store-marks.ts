import { deleteMark, insertMark, selectChunkKeysByText, selectChunks, selectMarks } from "@/db/chunks";
import type { Db } from "@/db/db";
import { enqueueLookupsByChunk } from "@/db/lookups";
import { incrementRevision } from "@/db/settings";
import { buildUsageToken } from "@/lib/diagnosis/chunk-usage";
import { loadMasks } from "@/lib/pipeline/traces/load-masks";
import { maskRecord } from "@/lib/ingest/masking/mask-record";
import type { ChunkMark } from "../views/marks";
import { listTextHashes, loadFingerprinter, loadMarks } from "./match-marks";

/** Replaces every mark that applies to the chunk `key`, and queues the answers that have its text for a look-up. */
export async function storeMark(db: Db, project: string, key: string, mark: ChunkMark | null): Promise<void> {
  const [chunk] = await selectChunks(db, project, [key]);
  if (!chunk) return;
  const replaced = (await loadMarks(db, project))(key, chunk);
  for (const row of replaced) await deleteMark(db, row);
  const fingerprint = (await loadFingerprinter(db, project))(key, chunk);
  if (mark) {
    const masked = maskRecord(mark, (await loadMasks(db))(project), ["state", "since", "actor", "time"]);
    await insertMark(db, { project, key, mark: masked, fingerprint });
  }
  const textHashes = [...fingerprint.textHashes, ...replaced.flatMap(listTextHashes)];
  for (const chunkKey of new Set([key, ...(await selectChunkKeysByText(db, project, textHashes))]))
    await enqueueLookupsByChunk(db, project, chunkKey, buildUsageToken(chunkKey, "shown"));
  await incrementRevision(db);
}

/** After the masks or their rules change, adds the hash that each marked text has from now on. */
export async function refreshMarkFingerprints(db: Db, project: string): Promise<void> {
  const createFingerprint = await loadFingerprinter(db, project);
  for (const row of await selectMarks(db, project)) {
    const [chunk] = await selectChunks(db, project, [row.key]);
    if (!chunk) continue;
    const fingerprint = createFingerprint(row.key, chunk);
    const mergeHashes = (field: keyof typeof fingerprint): string[] => [
      ...new Set([...(row.fingerprint?.[field] ?? []), ...fingerprint[field]]),
    ];
    await deleteMark(db, row);
    await insertMark(db, {
      ...row,
      fingerprint: { textHashes: mergeHashes("textHashes"), titleHashes: mergeHashes("titleHashes") },
    });
  }
}
