import * as z from "zod";
import { createUserTextSchema } from "@/lib/shared/text/user-text";

export const markSchema = z.object({
  state: z.enum(["stale", "wrong"]),
  /** The UTC day from which the chunk is invalid. Earlier answers are not affected. */
  since: z.iso.date().nullable().default(null),
  note: createUserTextSchema(2000),
});

/** A reviewer's verdict that a chunk is stale or wrong. */
export type ChunkMark = z.infer<typeof markSchema> & { actor: string | null; time: string };

/** Identifies a chunk when its key changes, with its source or with the project's masks. It holds no text. */
export interface ChunkFingerprint {
  /**
   * Hashes of the text as stored, with the project's masks, and with every mask. Two texts are equal if they share any
   * hash.
   */
  textHashes: string[];
  titleHashes: string[];
}
