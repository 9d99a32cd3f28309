import type { Passage } from "@/lib/assembly/answer";
import { getPassageSource } from "@/lib/assembly/passage-source";
import { getPassageTitle } from "@/lib/assembly/passage-title";

/** Returns the chunk's display name: its title, else its source, else its id. */
export function getChunkName(chunk: Passage): string {
  return getPassageTitle(chunk) ?? getPassageSource(chunk) ?? chunk.id;
}
