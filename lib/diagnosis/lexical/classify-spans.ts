import { NUMBERED_CITATION } from "../citations";
import { type AnswerSpan, splitAnswer } from "../split-answer";
import spanWeights from "./span-weights.json";

export const SPAN_TYPES = ["claim", "no_claim", "refusal", "declined"] as const;
export type SpanType = (typeof SPAN_TYPES)[number];
export const BUCKET_COUNT = 2 ** 15;

/** For each bucket, an 8-bit weight for each span type. `training/fit-lexical.ts` writes them. */
const WEIGHTS = new Int8Array(Uint8Array.fromBase64(spanWeights.base64).buffer);
const TOKEN =
  /[a-z]+(?![\p{L}\p{M}])|\d+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]|[\p{L}\p{M}]+|[?？:!#|]/gu;
const MAX_SPAN_LENGTH = 400;

/** FNV-1a. */
function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

/** The buckets of a span's words and word pairs. Every number counts as the same word. */
export function hashNgrams(text: string): number[] {
  const words = text.slice(0, MAX_SPAN_LENGTH).replace(NUMBERED_CITATION, "").toLowerCase().match(TOKEN) ?? [];
  const buckets = [0];
  let previous = 1;
  for (const word of [...words, "$"]) {
    const current = hashText(word.charCodeAt(0) >= 48 && word.charCodeAt(0) <= 57 ? "0" : word);
    buckets.push(
      (current >>> 9) % BUCKET_COUNT,
      (Math.imul(Math.imul(previous, 31) ^ current, 0x9e3779b1) >>> 9) % BUCKET_COUNT,
    );
    previous = current;
  }
  return buckets;
}

/** Sums the weights of `buckets` for each span type. */
export function sumBucketWeights(weights: ArrayLike<number>, buckets: number[]): number[] {
  return SPAN_TYPES.map((_, type) =>
    buckets.reduce((sum, bucket) => sum + weights[bucket * SPAN_TYPES.length + type]!, 0),
  );
}

/** The line of hyphens that follows the header row of a Markdown table. */
const DELIMITER_ROW = /\n(?=[^\n|]{0,200}\|)(?=[^\n-]{0,200}-)[ \t>|:-]+\r?(?:\n|$)/y;

function isInTableHeader(text: string, { end }: AnswerSpan): boolean {
  DELIMITER_ROW.lastIndex = text.indexOf("\n", end);
  return text.includes("\n", end) && DELIMITER_ROW.test(text);
}

/** Classifies each span as one of `SPAN_TYPES` with a linear model over hashed n-grams, in microseconds. */
export function classifySpans(text: string, weights: ArrayLike<number> = WEIGHTS): (AnswerSpan & { type: SpanType })[] {
  return splitAnswer(text).map((span) => {
    if (span.kind !== "prose") return { ...span, type: "claim" };
    if (isInTableHeader(text, span)) return { ...span, type: "no_claim" };
    const scores = sumBucketWeights(weights, hashNgrams(text.slice(span.start, span.end)));
    return { ...span, type: SPAN_TYPES[scores.indexOf(Math.max(...scores))]! };
  });
}
