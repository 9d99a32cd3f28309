import type { Answer, Passage } from "@/lib/assembly/answer";
import { computeChunkKey, getDocumentKey, KEY_LENGTH } from "@/lib/assembly/chunk-keys";
import { EVAL_ENVIRONMENT } from "@/lib/assembly/eval-trace";
import type { Diagnosis } from "./diagnosis";
import { getUsedChunkIndexes } from "./used-chunks";

/** The usage levels of a chunk in an answer. Each level implies the previous ones. */
export const USAGE_LEVELS = ["retrieved", "shown", "used"] as const;
export type UsageLevel = (typeof USAGE_LEVELS)[number];

/** The kinds of usage that are counted per document and chunk. Each is a value of the answers filter `use`. */
export const USAGE_KINDS = [...USAGE_LEVELS, "blamed"] as const;
export type UsageCounts = Record<(typeof USAGE_KINDS)[number], number>;
export const NO_USAGE: Readonly<UsageCounts> = { retrieved: 0, shown: 0, used: 0, blamed: 0 };

/** An answer's result of `packChunkUsage`, and the key of its faulty chunk. */
export interface AnswerChunkUsage {
  uses: Uint8Array;
  faultyChunkKey: string | null;
}

/** A longer list is usually a search's whole candidate set, which is not informative about any one chunk. */
const MAX_TRACKED_CHUNKS = 100;
const ENTRY_HEX_LENGTH = KEY_LENGTH.chunk + 2;

/**
 * Packs each chunk's key and usage level into 12 bytes for the answer's row, and maps the keys to passages. Both are
 * empty for an eval run.
 */
export function packChunkUsage(
  answer: Answer,
  diagnosis: Diagnosis | null,
): { uses: Buffer; passages: Map<string, Passage> } {
  const usedIndexes = getUsedChunkIndexes(diagnosis?.claims ?? []);
  const passages = new Map<string, Passage>();
  let packed = "";
  const trackedChunks = answer.environment === EVAL_ENVIRONMENT ? [] : [...answer.chunks, ...answer.dropped];
  trackedChunks.slice(0, MAX_TRACKED_CHUNKS).forEach((chunk, index) => {
    const key = computeChunkKey(answer.project, chunk);
    passages.set(key, chunk);
    const isShown = index < answer.chunks.length && chunk.inPrompt !== false;
    packed += `${key}0${usedIndexes.includes(index) ? 2 : Number(isShown)}`;
  });
  // `Buffer.alloc` avoids the shared pool, all of which would be copied between threads.
  const packedUsage = Buffer.alloc(packed.length / 2);
  packedUsage.write(packed, "hex");
  return { uses: packedUsage, passages };
}

export function unpackChunkKeys(packedUsage: Uint8Array): string[] {
  const packed = Buffer.from(packedUsage).toString("hex");
  return Array.from({ length: packed.length / ENTRY_HEX_LENGTH }, (_, i) =>
    packed.slice(i * ENTRY_HEX_LENGTH, i * ENTRY_HEX_LENGTH + KEY_LENGTH.chunk),
  );
}

/** Maps each chunk key and document key to its highest usage level, as an index into `USAGE_LEVELS`. */
export function unpackChunkUsage(packedUsage: Uint8Array): Map<string, number> {
  const packed = Buffer.from(packedUsage).toString("hex");
  const levels = new Map<string, number>();
  for (let offset = 0; offset < packed.length; offset += ENTRY_HEX_LENGTH) {
    const chunk = packed.slice(offset, offset + KEY_LENGTH.chunk);
    const level = Number(packed[offset + ENTRY_HEX_LENGTH - 1]);
    for (const key of [chunk, getDocumentKey(chunk)]) levels.set(key, Math.max(level, levels.get(key) ?? 0));
  }
  return levels;
}

/** Adds `increment` to the counts of each document and chunk of each of `answers`, and returns `countsByKey`. */
export function countChunkUsage(
  answers: AnswerChunkUsage[],
  countsByKey = new Map<string, UsageCounts>(),
  increment = 1,
): Map<string, UsageCounts> {
  const getCounts = (key: string): UsageCounts => countsByKey.getOrInsertComputed(key, () => ({ ...NO_USAGE }));
  for (const { uses, faultyChunkKey } of answers) {
    for (const [key, level] of unpackChunkUsage(uses)) {
      const counts = getCounts(key);
      counts.retrieved += increment;
      if (level > 0) counts.shown += increment;
      if (level > 1) counts.used += increment;
    }
    for (const key of faultyChunkKey ? [faultyChunkKey, getDocumentKey(faultyChunkKey)] : [])
      getCounts(key).blamed += increment;
  }
  return countsByKey;
}

/** The full-text search token of the answers in which the chunk or document `key` reached `usageLevel`. */
export function buildUsageToken(key: string, usageLevel: UsageLevel): string {
  return `0qz${usageLevel[0]}${key}`;
}

export function buildUsageTokens(packedUsage: Uint8Array): string {
  let tokens = "";
  for (const [key, level] of unpackChunkUsage(packedUsage))
    for (let i = 0; i <= level; i++) tokens += ` ${buildUsageToken(key, USAGE_LEVELS[i]!)}`;
  return tokens;
}
