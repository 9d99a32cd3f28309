/** The minimum length of a text that `findTexts` can match. */
export const MIN_TEXT_BYTES = 48;

const STRIDE = 32;
const BUCKET_COUNT = 4096;
/** The maximum number of failed comparisons at one offset, so that crafted hash collisions cannot slow the search. */
const MAX_COMPARISONS = 3;

// Reused between calls, because this runs for every received trace.
const bucketHeads = new Int32Array(BUCKET_COUNT);
const nextEntries: number[] = [];

function computeBucketIndex(bytes: Buffer, offset: number): number {
  let hash = 0;
  for (let i = 0; i < 16; i += 2) hash = Math.imul(hash, 31) + (bytes[offset + i] as number);
  return Math.imul(hash, 0x9e3779b1) >>> 20;
}

/**
 * Calls `onMatch` for occurrences of `texts` in `bytes`, in order and without overlap. It hashes every 32nd offset of
 * `bytes` and looks it up among the first 32 offsets of each text. A missed occurrence only reduces deduplication.
 */
export function findTexts(bytes: Buffer, texts: Buffer[], onMatch: (offset: number, textIndex: number) => void): void {
  bucketHeads.fill(-1);
  texts.forEach((text, index) => {
    for (let offset = 0; offset < STRIDE; offset++) {
      const bucket = computeBucketIndex(text, offset);
      nextEntries[index * STRIDE + offset] = bucketHeads[bucket] as number;
      bucketHeads[bucket] = index * STRIDE + offset;
    }
  });

  let matchedEnd = 0;
  let budget = 16 * bytes.length;
  for (let probe = 0; probe + 16 <= bytes.length && budget > 0; probe += STRIDE) {
    for (
      let entry = bucketHeads[computeBucketIndex(bytes, probe)] as number, comparisonCount = 0;
      entry >= 0 && comparisonCount < MAX_COMPARISONS;
      entry = nextEntries[entry] as number
    ) {
      const index = Math.floor(entry / STRIDE);
      const text = texts[index] as Buffer;
      const start = probe - (entry % STRIDE);
      const end = start + text.length;
      budget--;
      // Fast rejection: texts with a common prefix usually differ at the middle or the second-to-last byte.
      if (
        start < matchedEnd ||
        bytes[end - 2] !== text[text.length - 2] ||
        bytes[start + (text.length >> 1)] !== text[text.length >> 1]
      )
        continue;
      if (end <= bytes.length && text.compare(bytes, start, end) === 0) {
        onMatch(start, index);
        matchedEnd = end;
        probe = end - STRIDE;
        break;
      }
      comparisonCount++;
      budget -= text.length >> 4;
    }
  }
}
