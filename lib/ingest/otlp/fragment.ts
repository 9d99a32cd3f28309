import { hash } from "node:crypto";
import { brotliDecompressSync, constants, zstdCompressSync, zstdDecompressSync } from "node:zlib";
import protobuf from "protobufjs";
import type { OtlpBatch, RawSpan } from "./batch";
import { decodeLog, decodeResource, decodeSpan } from "./decode";
import { findTexts, MIN_TEXT_BYTES } from "./find-texts";
import { parseProtobufEnvelope, scanProtobuf } from "./scan-protobuf";
import type { ResourceLogRecord, Span } from "./span";

/** The spans, or the log records, of one trace that one resource sent in one request: the unit of storage. */
export interface Fragment {
  /** A codec byte, then the compressed export request with its shared texts removed. */
  body: Uint8Array;
  /** Keys of the shared texts, in hex. */
  textKeys: string[];
}

export const TEXT_KEY_BYTES = 16;
/** The first byte of a body identifies its content and its compression. Version 0.1.0 wrote Brotli. */
const CODECS = new Map([
  [1, { isLog: false, decompress: brotliDecompressSync }],
  [2, { isLog: true, decompress: brotliDecompressSync }],
  [3, { isLog: false, decompress: zstdDecompressSync }],
  [4, { isLog: true, decompress: zstdDecompressSync }],
]);
const CODEC_BYTES = { spans: Buffer.of(3), logs: Buffer.of(4), scores: Buffer.of(4) };
const ZSTD_PARAMETERS = { [constants.ZSTD_c_compressionLevel]: 1 };
const MAX_SHARED_TEXTS = 256;

const SCRATCH_BYTES = 2 ** 18;
const [requestBuffer, bodyBuffer] = [Buffer.allocUnsafeSlow(SCRATCH_BYTES), Buffer.allocUnsafeSlow(SCRATCH_BYTES)];

/** Concatenates varints and bytes. The result is a view of `scratch` if it fits, which avoids an allocation. */
function joinParts(parts: (number | Buffer)[], scratch: Buffer): Buffer {
  const maxBytes = parts.reduce<number>((sum, part) => sum + (typeof part === "number" ? 5 : part.length), 0);
  const output = maxBytes > scratch.length ? Buffer.allocUnsafe(maxBytes) : scratch;
  let offset = 0;
  for (let part of parts) {
    if (typeof part !== "number") {
      output.set(part, offset);
      offset += part.length;
      continue;
    }
    for (; part > 127; part >>>= 7) output[offset++] = (part & 127) | 128;
    output[offset++] = part;
  }
  return output.subarray(0, offset);
}

/** A length-delimited protobuf field, as parts for `joinParts`. */
function encodeField(fieldNumber: number, parts: (number | Buffer)[]): (number | Buffer)[] {
  const size = parts.reduce<number>(
    (sum, part) => sum + (typeof part === "number" ? Math.ceil((32 - Math.clz32(part | 1)) / 7) : part.length),
    0,
  );
  return [(fieldNumber << 3) | 2, size].concat(parts as number[]);
}

function encodeExportRequest(resource: Buffer, spans: RawSpan[]): Buffer {
  const scopes = new Map<Buffer, (number | Buffer)[]>();
  for (const { scope, bytes } of spans) {
    scopes.getOrInsertComputed(scope, () => encodeField(1, [scope])).push(18, bytes.length, bytes);
  }
  const parts = encodeField(1, [resource]);
  for (const scope of scopes.values()) for (const part of encodeField(2, scope)) parts.push(part);
  return joinParts(encodeField(1, parts), requestBuffer);
}

/**
 * Passages repeat in prompts and across traces, and the resource repeats in every fragment. They are replaced by
 * references and added to `texts`, so that each is stored once.
 */
export function packFragment(
  resource: Buffer,
  spans: RawSpan[],
  texts: Map<string, Uint8Array>,
  kind: OtlpBatch["kind"] = "spans",
): Fragment {
  const request = encodeExportRequest(resource, spans);
  const sharedTexts = [resource];
  for (const { passages } of spans) for (const passage of passages) sharedTexts.push(passage);
  const candidates = sharedTexts.filter((text) => text.length >= MIN_TEXT_BYTES).slice(0, MAX_SHARED_TEXTS);

  // Runs of literal bytes, each but the last followed by the index of a text.
  const parts: (number | Buffer)[] = [];
  const textKeys: string[] = [];
  const indexes: number[] = [];
  let position = 0;
  findTexts(request, candidates, (offset, candidateIndex) => {
    const text = candidates[candidateIndex] as Buffer;
    if (indexes[candidateIndex] === undefined) {
      const key = hash("sha256", text).slice(0, TEXT_KEY_BYTES * 2);
      indexes[candidateIndex] = textKeys.push(key) - 1;
      texts.set(key, text);
    }
    parts.push(offset - position, request.subarray(position, offset), indexes[candidateIndex]);
    position = offset + text.length;
  });
  parts.push(request.length - position, request.subarray(position));
  return { body: compressBody(joinParts(parts, bodyBuffer), kind), textKeys };
}

export function compressBody(content: Buffer, kind: OtlpBatch["kind"]): Buffer {
  // With `pledgedSrcSize`, Zstandard sizes its tables for the content.
  const options = { chunkSize: 4000, pledgedSrcSize: content.length, params: ZSTD_PARAMETERS };
  return Buffer.concat([CODEC_BYTES[kind], zstdCompressSync(content, options)]);
}

export function decompressBody(body: Uint8Array): Buffer {
  const codec = CODECS.get(body[0]!);
  if (!codec) throw new Error(`A stored trace uses codec ${body[0]}, which this version does not support.`);
  return codec.decompress(body.subarray(1), { chunkSize: 8000 });
}

/** The export request that was packed, byte for byte. */
export function unpackFragment({ body, textKeys }: Fragment, texts: Map<string, Uint8Array>): Buffer {
  const reader = protobuf.Reader.create(decompressBody(body));
  const parts = [reader.bytes()];
  while (reader.pos < reader.len) {
    const text = texts.get(textKeys[reader.uint32()] ?? "");
    if (!text) throw new Error("A stored trace refers to a text that is not in the database.");
    parts.push(text, reader.bytes());
  }
  return Buffer.concat(parts);
}

export function isLogFragment({ body }: Fragment): boolean {
  return CODECS.get(body[0]!)?.isLog ?? false;
}

export function decodeFragmentLogs(fragment: Fragment, texts: Map<string, Uint8Array>): ResourceLogRecord[] {
  if (!isLogFragment(fragment)) return [];
  return parseProtobufEnvelope(unpackFragment(fragment, texts), "logs").flatMap(({ resource, scopes }) => {
    const attributes = decodeResource(resource);
    return scopes.flatMap(([, records]) => records.map((bytes) => ({ ...decodeLog(bytes), resource: attributes })));
  });
}

export function decodeFragmentSpans(fragment: Fragment, texts: Map<string, Uint8Array>): Span[] {
  if (isLogFragment(fragment)) return [];
  return scanProtobuf(unpackFragment(fragment, texts)).groups.flatMap(({ resource, spans }) => {
    const attributes = decodeResource(resource);
    return spans.map((span) => decodeSpan(span, attributes));
  });
}

/** Equal for two copies of a span, regardless of encoding. Times are excluded, because an import generates new ones. */
export function serializeSpanContent({ start: _start, end: _end, resource: _resource, events, ...rest }: Span): string {
  return JSON.stringify([rest, events.map(({ name, attributes }) => [name, attributes])]);
}
