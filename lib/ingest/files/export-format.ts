import type { Attributes } from "@/lib/ingest/otlp/span";

// Definitions shared by the export writer and the row reader.

/** Informational columns of an export. An import ignores and recomputes them. */
export const DERIVED_COLUMNS = ["cause", "basis", "reason", "rating", "comment", "project", "traceId"] as const;

/** Whether `record` is from a ragcause export, which includes the `answerId` of each row. */
export function isExportedRecord(record: Attributes): record is Attributes & { answerId: string } {
  return typeof record.answerId === "string" && /^[\da-f]{32}-[\da-f]{6}$/.test(record.answerId);
}

/** Also matches leading apostrophes, so that escaping is exactly reversible. */
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** A leading apostrophe prevents a spreadsheet from evaluating the cell as a formula. */
export const escapeFormula = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);
export const unescapeFormula = (text: string): string => (text[0] === "'" && FORMULA.test(text) ? text.slice(1) : text);
