import { hash } from "node:crypto";
import type { Answer } from "./answer";

const SUFFIX_LENGTH = 6;

/** The id of a project's only answer in a trace or, with `anchorSpanId`, of one of several. */
export function createAnswerId({ traceId, project }: Pick<Answer, "traceId" | "project">, anchorSpanId = ""): string {
  return `${traceId}-${hash("sha1", project + anchorSpanId).slice(0, SUFFIX_LENGTH)}`;
}

/** Adds `offset` to the hexadecimal suffix of `id`. */
export function offsetAnswerId(id: string, offset: number): string {
  const suffix = (parseInt(id.slice(-SUFFIX_LENGTH), 16) + offset) % 16 ** SUFFIX_LENGTH;
  return id.slice(0, -SUFFIX_LENGTH) + suffix.toString(16).padStart(SUFFIX_LENGTH, "0");
}

/** Returns the first id, starting at `preferredId`, that is not in `takenIds`, and adds it to that set. */
export function reserveAnswerId(preferredId: string, takenIds: Set<string>): string {
  let id = preferredId;
  while (takenIds.has(id)) id = offsetAnswerId(id, 1);
  takenIds.add(id);
  return id;
}
