import { createWriteStream } from "node:fs";
import { mkdir, rename, rm, stat } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import * as timers from "node:timers/promises";
import { getErrorMessage, getRootCause } from "@/lib/shared/text/error-message";
import type { ModelFile } from "./checkpoint";
import { hashFile } from "./verify-file";

export interface ModelHub {
  endpoint: string;
  token?: string;
  /** How long to wait for the headers, and then for each part of the body. */
  timeoutMs: number;
}

/** An attempt that downloads new bytes resets the retry count. */
const RETRY_DELAYS_MS = [300, 1500];

/** The hub responded, but not with the file. Another revision may have it. */
class ResponseError extends Error {
  constructor(
    message: string,
    readonly isRetryable = false,
  ) {
    super(message);
  }
}

const getPartPath = (file: ModelFile): string => `${file.path}.${file.sha256.slice(0, 12)}.part`;

/** How many bytes of `file` an unfinished download holds. */
export async function getPartSize(file: ModelFile): Promise<number> {
  return (await stat(getPartPath(file)).catch(() => undefined))?.size ?? 0;
}

/** Fetches the bytes of `file` from `offset` on into its part file. */
async function fetchPart(file: ModelFile, url: URL, hub: ModelHub, offset: number): Promise<void> {
  const controller = new AbortController();
  const timer = setTimeout(
    () => controller.abort(new Error(`${url.host} sent nothing for ${hub.timeoutMs / 1000} s`)),
    hub.timeoutMs,
  );
  try {
    // fetch drops the token when a redirect leads to another origin, such as the CDN.
    const { status, ok, headers, body } = await fetch(url, {
      headers: {
        "accept-encoding": "identity",
        ...(hub.token && { authorization: `Bearer ${hub.token}` }),
        ...(offset > 0 && { range: `bytes=${offset}-` }),
      },
      signal: controller.signal,
    });
    if (!ok || !body) {
      const hint = status === 401 ? ", so check HF_TOKEN" : "";
      throw new ResponseError(`${url.host} answered ${status}${hint}`, status >= 500 || status === 429);
    }
    let byteCount = status === 206 ? offset : 0;
    const wrongSizeError = new ResponseError(`${url.host} sent a file that does not have ${file.bytes} bytes`);
    // Checked before the part file is opened, so that an error page does not replace it.
    const length = headers.has("content-encoding") ? null : headers.get("content-length");
    if (length !== null && byteCount + Number(length) !== file.bytes) throw wrongSizeError;
    await pipeline(
      async function* () {
        for await (const chunk of body) {
          timer.refresh();
          if ((byteCount += chunk.length) > file.bytes) throw wrongSizeError;
          yield chunk;
        }
      },
      createWriteStream(getPartPath(file), { flags: byteCount > 0 ? "a" : "w" }),
    );
    if (byteCount < file.bytes) throw new ResponseError(`${url.host} ended the file after ${byteCount} bytes`, true);
  } finally {
    clearTimeout(timer);
    controller.abort();
  }
}

/** Completes the part file from one revision, or deletes it if the checksum is wrong. */
async function fetchRevision(file: ModelFile, revision: string, hub: ModelHub): Promise<void> {
  const url = new URL(`${hub.endpoint.replace(/\/+$/, "")}/${file.repository}/resolve/${revision}/${file.name}`);
  const initialSize = await getPartSize(file);
  for (let size = initialSize, maxSize = size, failureCount = 0; size < file.bytes; size = await getPartSize(file)) {
    await fetchPart(file, url, hub, size).catch(async (error: unknown) => {
      const newSize = await getPartSize(file);
      if (newSize > maxSize) [maxSize, failureCount] = [newSize, 0];
      const delayMs = RETRY_DELAYS_MS[failureCount++];
      if (delayMs === undefined || (error instanceof ResponseError && !error.isRetryable)) throw error;
      await timers.setTimeout(delayMs);
    });
  }
  if ((await hashFile(getPartPath(file))) === file.sha256) return;
  await rm(getPartPath(file));
  // The wrong bytes may be those of an earlier run.
  if (initialSize > 0) return await fetchRevision(file, revision, hub);
  throw new ResponseError(`${url.host} sent a file with the wrong checksum`);
}

/**
 * Downloads `file` from its pinned commit, or else from `main`, the only revision on some mirrors. The part file is
 * renamed only after its checksum matches. It survives a failure or a kill, and the next call resumes it. Only one
 * process at a time may call this for a directory.
 */
export async function downloadFile(file: ModelFile, hub: ModelHub): Promise<void> {
  await mkdir(path.dirname(file.path), { recursive: true });
  await fetchRevision(file, file.revision, hub)
    .catch((error: unknown) =>
      error instanceof ResponseError ? fetchRevision(file, "main", hub) : Promise.reject(error),
    )
    .catch((error: unknown) => {
      throw new Error(`the download of ${file.name} failed: ${getErrorMessage(getRootCause(error))}`);
    });
  await rename(getPartPath(file), file.path);
}
