import type { Attributes } from "@/lib/ingest/otlp/span";
import { AppError } from "@/lib/shared/errors";
import type { ColumnMapper } from "./column-mapper";
import { normalizeColumnName, findColumnField, type RowField } from "./columns";
import { isExportedRecord, unescapeFormula } from "./export-format";

// What CSV files and worksheets share.

export const MAX_HEADER_ROW = 30;
/** As pandas flattens an object. */
const NESTED = /^\s*(review|feedback)\.(\w+)\s*$/i;
const TOTALS_LABEL =
  /^(?:(?:grand|sub)[ -]?)?(?:totals?|sum|average|avg|mean|median|overall|summary|count)(?: (?:average|scores?|rows|questions))?[\s:.\d()]*$/i;
const TOTALS_VALUE = /^(?:[-+\d\s.,%/$€£]*|#[\w/]+[!?]?)$/;

export interface Header {
  /** Counted from 1. */
  row: number;
  names: string[];
}

export const isBlank = (cell: string): boolean => !/\S/.test(cell);

/** The fields that `names` may be. A lone cell is more likely a title, so it needs a documented name. */
export function guessFields(names: string[], mapper: ColumnMapper): Set<RowField> {
  const isLoneCell = names.filter(Boolean).length === 1;
  return new Set(
    names.flatMap((name) => (name && (isLoneCell ? findColumnField(name) : mapper.guessField(name))) || []),
  );
}

/** Picks the candidate row that names a question and the most other fields, or else the widest. */
export function findHeader<Candidate extends Header>(
  candidates: Candidate[],
  mapper: ColumnMapper,
): Candidate | undefined {
  const scored = candidates.map((header) => {
    const fields = guessFields(header.names, mapper);
    const width = header.names.filter(Boolean).length;
    return { header, score: Number(fields.has("question")) * 1e9 + fields.size * 1e5 + width };
  });
  return scored.toSorted((a, b) => b.score - a.score).find(({ score }) => score > 0)?.header;
}

/** Throws if two columns have the same documented name. `where` is the file and row, for the message. */
export function assertDistinctFields(names: string[], where: string): void {
  const known = names.filter(findColumnField);
  const duplicate = known.find(
    (name, index) => known.findIndex((other) => normalizeColumnName(other) === normalizeColumnName(name)) < index,
  );
  if (duplicate) throw new AppError("invalid_file", `${where}: duplicate column name ${duplicate}. Rename one.`);
}

export function isBlankOrHeader(cells: string[], names: string[]): boolean {
  return cells.every(isBlank) || cells.every((cell, index) => cell.trim() === (names[index] ?? ""));
}

/** Whether a row has a label such as "Total", and otherwise only numbers. */
export function isTotalsRow(cells: string[]): boolean {
  const isLabel = (cell: string): boolean => TOTALS_LABEL.test(cell.trim());
  return cells.every((cell) => TOTALS_VALUE.test(cell) || isLabel(cell)) && cells.some(isLabel);
}

export function createRecord(names: string[], cells: string[]): Attributes {
  const exported = isExportedRecord({ answerId: cells[names.indexOf("answerId")] ?? null });
  const record: Attributes = {};
  for (let index = 0; index < Math.max(names.length, cells.length); index++) {
    const [name = "", cell = ""] = [names[index], cells[index]];
    const value = isBlank(cell) ? null : exported ? unescapeFormula(cell) : cell.replaceAll("\r\n", "\n").trim();
    const [, outer, inner] = NESTED.exec(name) ?? [];
    if (outer && inner) {
      if (value) record[outer.toLowerCase()] = { ...(record[outer.toLowerCase()] as Attributes), [inner]: value };
    } else if (!name || /^Unnamed: \d+$/.test(name)) {
      // An unnamed column of integers is the index that pandas writes.
      if (value && !/^\d+$/.test(value)) record[`column ${index + 1}`] = value;
    } else record[Object.hasOwn(record, name) ? `${name} (column ${index + 1})` : name] = value;
  }
  return record;
}
