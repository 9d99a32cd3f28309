import * as z from "zod";

const ID_BYTES = { trace: 16, span: 8 };

/**
 * Converts a hex or base64 `id` to lower-case hex. The length determines the encoding, because hex is also valid
 * base64.
 */
export function parseId(id: string, kind: keyof typeof ID_BYTES): string | null {
  const size = ID_BYTES[kind];
  const isHex = id.length === size * 2;
  if (!(isHex ? /^[\da-f]+$/i : /^[\w+/-]+={0,2}$/).test(id)) return null;
  const bytes = Buffer.from(id, isHex ? "hex" : "base64");
  return bytes.length === size && bytes.some(Boolean) ? bytes.toString("hex") : null;
}

/** A trace id as people paste it: hex, base64, a UUID, or a `traceparent` with or without the header's name. */
export function parseTraceId(text: string): string | null {
  const id = text
    .trim()
    .replace(/^traceparent\s*[:=]\s*/i, "")
    .replace(/^["'`]|["'`]$/g, "");
  const traceparentId = /^[\da-f]{2}-([\da-f]{32})-[\da-f]{16}-[\da-f]{2}$/i.exec(id)?.[1];
  return parseId(
    traceparentId ?? (id.length === 36 ? id.replaceAll("-", "") : id.replace(/^0x(?=.{32}$)/, "")),
    "trace",
  );
}

export const traceIdSchema = z
  .string()
  .transform(parseTraceId)
  .pipe(z.string("must be 32 hex digits, their base64, or a traceparent"));

export const spanIdSchema = z
  .string()
  .transform((id) => parseId(id, "span"))
  .pipe(z.string("must be 16 hex digits"));
