import { removeUrlSignature } from "@/lib/shared/text/signed-url";
import type { Passage } from "./answer";

const SOURCE_FIELDS = "source url uri link file_path filepath path file_name filename document_id doc_id ref_doc_id";
const SOURCE_KEYS = SOURCE_FIELDS.split(" ");

/** The URL, file path or id of a chunk's document. */
export function getPassageSource({ metadata }: Passage): string | null {
  for (const field of SOURCE_KEYS) {
    const value = metadata[field];
    if (typeof value === "number") return String(value);
    if (typeof value === "string" && value) return removeUrlSignature(value.replace(/(?<=^https?:[^#]*)#.*/, ""));
  }
  return null;
}
