import { AppError } from "@/lib/shared/errors";
import type { ColumnMapper } from "../column-mapper";
import type { RowField } from "../columns";
import type { FileEntry } from "../entry";
import { assertSizeLimit, MAX_DECODED_BYTES, type FileSource } from "../source";
import {
  assertDistinctFields,
  createRecord,
  findHeader,
  guessFields,
  isBlankOrHeader,
  isTotalsRow,
  MAX_HEADER_ROW,
  type Header,
} from "../table";
import { openArchive, type Archive } from "./archive";
import { readSheetRows, readVerticalMerges } from "./sheet-rows";
import { readWorkbook, WORKBOOK_PATH, type Sheet, type Workbook } from "./workbook";

/** In other columns, a cell with an error is read as empty. */
const CONTENT_FIELDS = new Set<RowField | undefined>(["question", "answer", "chunks"]);

interface Table {
  sheet: Sheet;
  header: Header;
  /** Only the tables of the highest rank are read, which leaves out summaries and notes. */
  rank: number;
}

async function findTables(archive: Archive, workbook: Workbook, mapper: ColumnMapper): Promise<Table[]> {
  const tables: Table[] = [];
  for (const sheet of workbook.sheets.filter(({ isHidden }) => !isHidden)) {
    const candidates: Header[] = [];
    for await (const { row, cells } of readSheetRows(archive, workbook, sheet)) {
      if (cells.length && candidates.push({ row, names: cells.map((cell) => cell.trim()) }) === MAX_HEADER_ROW) break;
    }
    const header = findHeader(candidates, mapper);
    if (!header) continue;
    const fields = guessFields(header.names, mapper);
    const rank = fields.has("question") ? 1 + Number(fields.size > 1) + Number(fields.has("answer")) : 0;
    tables.push({ sheet, header, rank });
  }
  const highestRank = Math.max(...tables.map(({ rank }) => rank));
  return tables.filter(({ rank }) => rank === highestRank);
}

async function* readTable(
  archive: Archive,
  workbook: Workbook,
  { sheet, header: { names, row: headerRow } }: Table,
  mapper: ColumnMapper,
): AsyncGenerator<FileEntry> {
  const fields = names.map((name) => mapper.guessField(name));
  const merges = await readVerticalMerges(archive, sheet);
  const mergedCells = new Map<number, { text: string; lastRow: number }>();
  for await (const { row, cells, errors } of readSheetRows(archive, workbook, sheet)) {
    if (row <= headerRow || isBlankOrHeader(cells, names)) continue;
    const where = workbook.sheets.length > 1 ? `sheet "${sheet.name}", row ${row}` : `row ${row}`;
    if (isTotalsRow(cells)) {
      yield { note: `Skipped ${where}, a totals row.` };
      continue;
    }
    for (const [index, { text, lastRow }] of mergedCells) if (row <= lastRow) cells[index] = text;
    for (const { columnIndex, lastRow } of merges.get(row) ?? []) {
      // An answer merged over one row for each chunk is not several answers. Those rows fail for having no question.
      const isAmbiguous =
        fields[columnIndex] === "question" && merges.get(row)?.some((other) => fields[other.columnIndex] === "answer");
      if (!isAmbiguous) mergedCells.set(columnIndex, { text: cells[columnIndex] ?? "", lastRow });
    }
    const error = errors.entries().find(([index]) => CONTENT_FIELDS.has(fields[index]));
    yield error
      ? { location: where, problem: `${names[error[0]]} ${error[1]}` }
      : { location: where, value: createRecord(names, cells) };
  }
}

/** The records of an `.xlsx` workbook. Rows are streamed, and only the shared strings stay in memory. */
export async function* readXlsxEntries(source: FileSource, mapper: ColumnMapper): AsyncGenerator<FileEntry> {
  const archive = await openArchive(source.content);
  try {
    if (!archive.entries.has(WORKBOOK_PATH))
      throw new AppError(
        "invalid_file",
        `${source.name} is a ZIP archive but not an .xlsx workbook. Extract it, or save it as .xlsx or CSV.`,
      );
    const size = archive.entries.values().reduce((sum, entry) => sum + entry.uncompressedSize, 0);
    if (size > MAX_DECODED_BYTES)
      throw new AppError(
        "payload_too_large",
        `${source.name} exceeds the workbook limit of ${MAX_DECODED_BYTES / 2 ** 20} MiB uncompressed. Save it as CSV, which has no limit.`,
      );
    assertSizeLimit(source, size);
    const workbook = await readWorkbook(archive);
    const tables = await findTables(archive, workbook, mapper);
    const unreadSheets = workbook.sheets.filter((sheet) => !tables.some((table) => table.sheet === sheet));
    if (unreadSheets.length) yield { note: `Sheets not read: ${unreadSheets.map(({ name }) => name).join(", ")}.` };
    if (tables.length > 1) yield { note: `Sheets read: ${tables.map(({ sheet }) => sheet.name).join(", ")}.` };
    for (const table of tables) {
      assertDistinctFields(table.header.names, `${source.name}, sheet "${table.sheet.name}"`);
      yield* readTable(archive, workbook, table, mapper);
    }
  } finally {
    archive.close();
  }
}
