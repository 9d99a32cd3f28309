import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { AppError } from "@/lib/shared/errors";

/** A file that can be read more than once: first for validation, then for import. */
export interface FileSource {
  name: string;
  bytes: () => AsyncIterable<Buffer> | Iterable<Buffer>;
  /** A path or all the bytes, for formats that need random access. */
  content: string | Buffer;
  /** The size limit after decompression. */
  maxBytes?: number;
}

const READ_CHUNK_BYTES = 2 ** 18;
/** The uncompressed size of a workbook, or of one Parquet row group. */
export const MAX_DECODED_BYTES = 512 * 2 ** 20;
const COMPOUND_FILE_MAGIC = "d0cf11e0";
const NOT_UTF8_MESSAGE = 'is not UTF-8 text. Save it as UTF-8; in a spreadsheet, choose "CSV UTF-8".';
const ERROR_MESSAGES: Record<string, string> = {
  ENOENT: "does not exist.",
  ENOTDIR: "does not exist.",
  EISDIR: "is a directory, not a file.",
  EACCES: "cannot be read: permission denied.",
  ERR_ENCODING_INVALID_ENCODED_DATA: NOT_UTF8_MESSAGE,
  Z_BUF_ERROR: "is a truncated gzip file.",
  Z_DATA_ERROR: "is a corrupt gzip file.",
};

export function createMemorySource(name: string, bytes: Buffer, maxBytes?: number): FileSource {
  const parts = Array.from({ length: Math.ceil(bytes.length / READ_CHUNK_BYTES) }, (_, i) =>
    bytes.subarray(i * READ_CHUNK_BYTES, (i + 1) * READ_CHUNK_BYTES),
  );
  return { name, bytes: () => parts, content: bytes, maxBytes };
}

const pipeSources = new Map<string, Promise<FileSource>>();

/** `-` is standard input. A pipe can be read only once, so its content is buffered in memory. */
export async function openFileSource(file: string): Promise<FileSource> {
  const isStdin = file === "-" || file === "/dev/stdin";
  const stats = isStdin ? undefined : await stat(file).catch(() => undefined);
  const openStream = (): Readable =>
    isStdin ? process.stdin : createReadStream(file, { highWaterMark: READ_CHUNK_BYTES });
  if (!isStdin && !stats?.isFIFO()) return { name: file, bytes: openStream, content: file };
  const cachedSource =
    pipeSources.get(file) ??
    buffer(openStream()).then((content) => createMemorySource(isStdin ? "standard input" : file, content));
  pipeSources.set(file, cachedSource);
  return await cachedSource;
}

/** Returns the first four bytes in hex. */
export async function readMagicNumber({ bytes }: FileSource): Promise<string> {
  for await (const firstChunk of bytes()) return firstChunk.toString("hex", 0, 4);
  return "";
}

async function openDecompressed(source: FileSource): Promise<AsyncIterable<Buffer> | Iterable<Buffer>> {
  const magic = await readMagicNumber(source);
  if (magic === COMPOUND_FILE_MAGIC)
    throw new AppError(
      "invalid_file",
      `${source.name} is an .xls or password-protected workbook. Save it as .xlsx with no password, or as CSV.`,
    );
  if (!magic.startsWith("1f8b")) return source.bytes();
  return pipeline(Readable.from(source.bytes()), createGunzip({ chunkSize: READ_CHUNK_BYTES }), () => {});
}

export function assertSizeLimit({ name, maxBytes = Infinity }: FileSource, uncompressedBytes: number): void {
  if (uncompressedBytes > maxBytes)
    throw new AppError(
      "payload_too_large",
      `${name} exceeds the limit of ${maxBytes / 2 ** 20} MiB uncompressed. Use "ragcause import" for it.`,
    );
}

export function toFileError({ name }: FileSource, error: unknown): AppError {
  if (error instanceof AppError) return error;
  const message =
    ERROR_MESSAGES[(error as NodeJS.ErrnoException).code ?? ""] ?? `cannot be read: ${getErrorMessage(error)}`;
  return new AppError("invalid_file", `${name} ${message}`);
}

export async function* readSourceText(source: FileSource): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let byteCount = 0;
  try {
    for await (const part of await openDecompressed(source)) {
      assertSizeLimit(source, (byteCount += part.length));
      // Yields to the event loop, so that the server can handle other requests.
      await setImmediate();
      yield decoder.decode(part, { stream: true });
    }
    decoder.decode();
  } catch (error) {
    throw toFileError(source, error);
  }
}
