import type { AttributeValue } from "@/lib/ingest/otlp/span";

/** A comment line, or a code fence around text that was copied from Markdown. */
export const COMMENT_LINE = /^[ \t]*(?:```|\/\/|#).*/gm;

/** One record of a file, or its parse error. `location` is a line or row number, such as "line 4". */
export type FileEntry = { location: string; value: AttributeValue } | { location: string; problem: string } | Note;

/** Tells the user about content that was skipped. */
export interface Note {
  note: string;
}
