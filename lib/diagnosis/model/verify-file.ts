import { createHash, hash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { getCacheDirectory } from "@/lib/shared/text/cache-directory";
import type { ModelFile } from "./checkpoint";

/** A disk fault changes no timestamp, so a file is hashed again after this long. */
const MAX_STAMP_AGE_MS = 7 * 86_400_000;

export async function hashFile(file: string): Promise<string> {
  const digest = createHash("sha256");
  await pipeline(createReadStream(file, { highWaterMark: 2 ** 22 }), digest);
  return digest.digest("hex");
}

/**
 * Whether the file exists and has its checksum. Hashing the weights takes about a second, so a success is recorded in a
 * stamp, which holds while the file's inode and times stay the same. No copy or restore can preserve `ctime`.
 */
export async function verifyFile({ path: file, bytes, sha256 }: ModelFile): Promise<boolean> {
  const stats = await stat(file).catch(() => undefined);
  if (stats?.size !== bytes) return false;
  // In the cache, because the model's directory may be read-only.
  const stampFile = path.join(getCacheDirectory(), "verified", hash("sha256", path.resolve(file)));
  const fingerprint = [sha256, stats.ino, stats.mtimeMs, stats.ctimeMs].join();
  const [stamp, stampStats] = await Promise.all([readFile(stampFile, "utf8"), stat(stampFile)]).catch(() => []);
  const stampedAt = stampStats?.mtimeMs ?? 0;
  // A write in the same clock tick as the stamp could leave `ctime` unchanged.
  if (stamp === fingerprint && stampedAt > stats.ctimeMs && Date.now() - stampedAt < MAX_STAMP_AGE_MS) return true;
  if ((await hashFile(file)) !== sha256) return false;
  // Without a writable cache, every start hashes the file.
  await mkdir(path.dirname(stampFile), { recursive: true })
    .then(() => writeFile(stampFile, fingerprint))
    .catch(() => {});
  return true;
}

export class ModelFileChangedError extends Error {}

/** Returns a function that throws if one of `files` has been written, replaced or deleted since this call. */
export function createChangeGuard(files: ModelFile[]): () => void {
  function getVersion({ path: file }: ModelFile): string {
    const stats = statSync(file, { throwIfNoEntry: false });
    return [stats?.ino, stats?.size, stats?.mtimeMs].join();
  }
  const versions = files.map(getVersion);
  return () => {
    const changedFile = files.find((file, index) => getVersion(file) !== versions[index]);
    if (changedFile) throw new ModelFileChangedError(`${changedFile.path} changed while it was in use`);
  };
}
