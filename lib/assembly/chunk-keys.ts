import { hash } from "node:crypto";
import { truncateAtWord } from "@/lib/shared/text/truncate-at-word";
import { truncateMiddle } from "@/lib/shared/text/format";
import { removeUrlSignature } from "@/lib/shared/text/signed-url";
import type { Passage } from "./answer";
import { getPassageSource } from "./passage-source";
import { getPassageTitle } from "./passage-title";

/** In hex digits. A chunk's key is its document's key, then a hash of its text: an edit makes a new chunk. */
export const KEY_LENGTH = { document: 12, chunk: 22 };

const MAX_NAME_LENGTH = 80;
const MAX_EXCERPT_LENGTH = 60;

export function computeShortHash(length: number, ...parts: string[]): string {
  return hash("sha1", parts.join("\0")).slice(0, length);
}

/** The display name of a chunk's document. */
export function formatDocumentName(passage: Passage): string {
  const label = getPassageTitle(passage) ?? getPassageSource(passage);
  if (label) return truncateAtWord(label, MAX_NAME_LENGTH);
  // Splitters often put the title on a chunk's first line. The id is appended because many chunks have the same prefix.
  const excerpt = passage.text.slice(0, 400).replace(/^[#\s]*(.{2,79}[\p{L}\p{N}])\r?\n/u, "$1: ");
  return excerpt.trim()
    ? `${truncateAtWord(excerpt, MAX_EXCERPT_LENGTH)} (${truncateMiddle(passage.id, 24)})`
    : truncateAtWord(passage.id, MAX_NAME_LENGTH);
}

/** Chunks with the same result belong to one document. Stored keys are hashes of it, so a change needs a migration. */
export function getDocumentId(passage: Passage): string {
  return getPassageSource(passage) ?? getPassageTitle(passage) ?? removeUrlSignature(passage.id);
}

export function computeChunkKey(project: string, passage: Passage): string {
  return buildChunkKey(
    computeShortHash(KEY_LENGTH.document, project, getDocumentId(passage)),
    passage.text || passage.id,
  );
}

export function hashChunkText(text: string): string {
  return computeShortHash(KEY_LENGTH.chunk - KEY_LENGTH.document, text);
}

export function buildChunkKey(documentKey: string, text: string): string {
  return documentKey + hashChunkText(text);
}

export function getDocumentKey(key: string): string {
  return key.slice(0, KEY_LENGTH.document);
}
