import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { tryLockFile } from "@/db/lock-file";
import type { ModelFile } from "@/lib/diagnosis/model/checkpoint";
import { downloadFile, getPartSize, type ModelHub } from "@/lib/diagnosis/model/download";
import { verifyFile } from "@/lib/diagnosis/model/verify-file";

export type OnProgress = (doneBytes: number, totalBytes: number) => void;

const POLL_MS = 200;
const DEFAULT_TIMEOUT_SECONDS = 60;

/** Reads the variables that Hugging Face's own client reads. */
function readHubSettings(): ModelHub {
  const { HF_ENDPOINT, HF_TOKEN, HF_HUB_DOWNLOAD_TIMEOUT } = process.env;
  const token = HF_TOKEN?.trim();
  // fetch would quote the token in its own error.
  if (token && /[^!-~]/.test(token)) throw new Error("HF_TOKEN contains invalid characters");
  const timeoutSeconds =
    Number(HF_HUB_DOWNLOAD_TIMEOUT) > 0 ? Number(HF_HUB_DOWNLOAD_TIMEOUT) : DEFAULT_TIMEOUT_SECONDS;
  return {
    endpoint: HF_ENDPOINT || "https://huggingface.co",
    token,
    timeoutMs: Math.min(timeoutSeconds, 86_400) * 1000,
  };
}

/** A process that finds another one downloading `file` waits for it, and takes over if that one ends first. */
async function downloadExclusively(file: ModelFile, hub: ModelHub): Promise<void> {
  const lockPath = path.join(path.dirname(file.path), "download.lock");
  let unlock: (() => void) | undefined;
  while (!(unlock = tryLockFile(lockPath))) await setTimeout(POLL_MS);
  try {
    if (!(await verifyFile(file))) await downloadFile(file, hub);
  } finally {
    unlock();
  }
}

/** Verifies `files`, and downloads those that are missing or damaged if `allowsDownload`. Throws if one stays so. */
export async function ensureModelFiles(
  files: ModelFile[],
  allowsDownload: boolean,
  onProgress: OnProgress,
): Promise<void> {
  const invalidFiles: ModelFile[] = [];
  for (const file of files) if (!(await verifyFile(file))) invalidFiles.push(file);
  if (!invalidFiles[0]) return;
  const problem = `${invalidFiles[0].path} is missing or corrupt`;
  if (!allowsDownload) throw new Error(problem);
  if (/^(?:1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? ""))
    throw new Error(`${problem}, and HF_HUB_OFFLINE is set`);

  const hub = readHubSettings();
  const totalBytes = invalidFiles.reduce((sum, { bytes }) => sum + bytes, 0);
  let doneBytes = 0;
  for (const file of invalidFiles) {
    const download = downloadExclusively(file, hub).then(() => true);
    // Read from the disk, so that it also shows another process's progress.
    while (!(await Promise.race([download, setTimeout(POLL_MS, false)]))) {
      const partSize = await getPartSize(file);
      if (partSize) onProgress(doneBytes + partSize, totalBytes);
    }
    onProgress((doneBytes += file.bytes), totalBytes);
  }
}
