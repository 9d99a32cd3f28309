import type { Attributes } from "@/lib/ingest/otlp/span";
import { getColumnMapping, hasOriginPrefix, type ColumnMapping } from "./columns";
import type { DateFormats } from "./parse-time";
import { parseRow, type ImportRow } from "./row";

/** Matches the key that `createRecord` generates for an unnamed or repeated column. Group 1 is the repeated name. */
const GENERATED_KEY = /^(?:column \d+|(.+) \(column \d+\))$/;

/**
 * The canonical form of `record`, from which its trace id is hashed. It uses only documented column names and splits no
 * cell at source labels, so the id does not depend on proposals, overrides or the release that reads the file. Stored
 * ids depend on this form, so it must never change. Returns undefined if `record` is not a valid row in this form.
 */
export function parseCanonicalRow(
  record: Attributes,
  columns?: ColumnMapping,
  dateFormats?: DateFormats,
): ImportRow | undefined {
  const cells: Attributes = {};
  for (const key in record) {
    const match = columns?.fields.has(key) ? null : GENERATED_KEY.exec(key);
    const name = match ? match[1] : key;
    if (name !== undefined) cells[name] ??= record[key] ?? null;
  }
  const mapping = getColumnMapping(Object.keys(cells).filter((key) => !hasOriginPrefix(key)));
  if (!mapping.fields.values().some((field) => field === "question")) return undefined;
  try {
    return parseRow(cells, dateFormats, { ...mapping, isCanonical: true });
  } catch {
    return undefined;
  }
}
