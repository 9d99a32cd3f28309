import type { Passage } from "@/lib/assembly/answer";
import { type ChunkCacheEntry, getTermIndex } from "./text/term-index";

// The chunks of the most recent answers. A `WeakMap` of every chunk object would cost more than it saves.
const recentEntries = new Map<Passage, ChunkCacheEntry>();
const MAX_RECENT_ENTRIES = 200;
let slotCount = 0;

/** Memoizes `compute` by a chunk's text and metadata, because the same chunks occur in many answers. */
export function memoizeByChunk<T extends object>(compute: (passage: Passage) => T): (passage: Passage) => T {
  const slot = slotCount++;
  return (passage) => ((recentEntries.get(passage) ?? getCacheEntry(passage)).values[slot] ??= compute(passage)) as T;
}

function getCacheEntry(passage: Passage): ChunkCacheEntry {
  const [index, metadata] = [getTermIndex(passage.text), JSON.stringify(passage.metadata)];
  const entry =
    index.chunkCache?.metadata === metadata ? index.chunkCache : (index.chunkCache = { metadata, values: [] });
  if (recentEntries.size >= MAX_RECENT_ENTRIES) recentEntries.clear();
  recentEntries.set(passage, entry);
  return entry;
}
