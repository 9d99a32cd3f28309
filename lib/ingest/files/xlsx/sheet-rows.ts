import { convertSerialDate } from "../parse-time";
import { createXmlParser, type Archive } from "./archive";
import { createTextCollector, type Sheet, type Workbook } from "./workbook";

const DAYS_FROM_1900_TO_1904 = 1462;
const MERGED_RANGE = /<(?:\w+:)?mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g;

export interface SheetRow {
  /** Counted from 1. */
  row: number;
  cells: string[];
  /** Why a cell has no usable value, by column index. */
  errors: Map<number, string>;
}

/** `AB12` gives 27. */
function parseColumnIndex(reference: string): number {
  const letters = /^[A-Z]{1,3}/.exec(reference)?.[0] ?? "A";
  return letters.split("").reduce((index, letter) => index * 26 + parseInt(letter, 36) - 9, 0) - 1;
}

function formatNumber(number: number, styleIndex: number, { numberKinds, uses1904Dates }: Workbook): string {
  const kind = numberKinds[styleIndex];
  const date = new Date(convertSerialDate(number + (uses1904Dates ? DAYS_FROM_1900_TO_1904 : 0)));
  if (kind === "date" && date.toJSON()) return date.toISOString().replace("T00:00:00.000Z", "");
  if (kind === "clock" && number >= 0 && number < 1) return date.toISOString().slice(11, 19).replace(/:00$/, "");
  // A spreadsheet shows 15 significant digits.
  return kind === "percent" ? `${Number((number * 100).toPrecision(15))}%` : String(Number(number.toPrecision(15)));
}

function formatCell(text: string, { t: type = "n", s: style }: Record<string, string>, workbook: Workbook): string {
  if (text === "") return text;
  if (type === "s") return workbook.sharedStrings[Number(text)] ?? "";
  if (type === "b") return text === "1" ? "TRUE" : "FALSE";
  return type === "n" ? formatNumber(Number(text), Number(style ?? 0), workbook) : text;
}

export async function* readSheetRows(archive: Archive, workbook: Workbook, sheet: Sheet): AsyncGenerator<SheetRow> {
  const completedRows: SheetRow[] = [];
  const collector = createTextCollector();
  let current: SheetRow = { row: 0, cells: [], errors: new Map() };
  let cellAttributes: Record<string, string> = {};
  let columnIndex = -1;
  let hasFormula = false;

  function closeCell(): void {
    const text = formatCell(collector.takeText(), cellAttributes, workbook);
    if (cellAttributes.t === "e") current.errors.set(columnIndex, `has the error ${text}`);
    else if (text) {
      while (current.cells.length < columnIndex) current.cells.push("");
      current.cells[columnIndex] = text;
    } else if (hasFormula && cellAttributes.t !== "str")
      current.errors.set(columnIndex, "has a formula with no stored result. Open and save the workbook");
  }
  const parser = createXmlParser({
    ...collector,
    onOpen(name, getAttributes, decode) {
      collector.onOpen(name, getAttributes, decode);
      if (name === "row") {
        current = { row: Number(getAttributes().r ?? current.row + 1), cells: [], errors: new Map() };
        columnIndex = -1;
      } else if (name === "c") {
        cellAttributes = getAttributes();
        columnIndex = cellAttributes.r ? parseColumnIndex(cellAttributes.r) : columnIndex + 1;
        hasFormula = false;
      } else if (name === "f") hasFormula = true;
    },
    onClose(name) {
      collector.onClose(name);
      if (name === "c") closeCell();
      else if (name === "row") completedRows.push(current);
    },
  });
  for await (const text of archive.readText(sheet.path)) {
    parser.write(text);
    yield* completedRows.splice(0);
  }
  parser.end();
}

/** Returns the ranges merged over several rows, by first row. They follow the cells in the XML, so this is a pass. */
export async function readVerticalMerges(
  archive: Archive,
  sheet: Sheet,
): Promise<Map<number, { columnIndex: number; lastRow: number }[]>> {
  const merges = new Map<number, { columnIndex: number; lastRow: number }[]>();
  let incompleteTag = "";
  for await (const part of archive.readText(sheet.path)) {
    const text = incompleteTag + part;
    const end = text.lastIndexOf("<");
    incompleteTag = end < 0 ? "" : text.slice(end, end + 100);
    for (const [, letters = "", firstRow, lastRow] of text.slice(0, end).matchAll(MERGED_RANGE)) {
      if (firstRow !== lastRow)
        merges
          .getOrInsert(Number(firstRow), [])
          .push({ columnIndex: parseColumnIndex(letters), lastRow: Number(lastRow) });
    }
  }
  return merges;
}
