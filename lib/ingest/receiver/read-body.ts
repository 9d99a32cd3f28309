import { AppError } from "@/lib/shared/errors";

export type RequestBody = AsyncIterable<Uint8Array> | Uint8Array[];

/** Reads all of `body`. Throws a 413 error as soon as it exceeds `maxBytes`. */
export async function readBody(body: RequestBody, maxBytes: number, tooLargeMessage: string): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  let byteCount = 0;
  for await (const part of body) {
    if ((byteCount += part.length) > maxBytes) throw new AppError("payload_too_large", tooLargeMessage);
    parts.push(part);
  }
  return Buffer.concat(parts);
}
