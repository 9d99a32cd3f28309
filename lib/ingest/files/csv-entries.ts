import { pipeline, Readable } from "node:stream";
import { CsvError, parse, type Options } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import type { ColumnMapper } from "./column-mapper";
import type { FileEntry } from "./entry";
import { readSourceText, type FileSource } from "./source";
import {
  assertDistinctFields,
  createRecord,
  findHeader,
  isBlank,
  isBlankOrHeader,
  isTotalsRow,
  MAX_HEADER_ROW,
} from "./table";

const DELIMITERS = [",", ";", "\t", "|"];
const CSV_OPTIONS: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: ["\r\n", "\n", "\r"] };

/** Yields the records of a CSV file whose text starts with `head`. Row numbers start at 1, as in a spreadsheet. */
export async function* readCsvEntries(
  source: FileSource,
  head: string,
  mapper: ColumnMapper,
): AsyncGenerator<FileEntry> {
  // The header decides the delimiter, and which rows are only a title.
  const candidates = DELIMITERS.flatMap((delimiter) =>
    parseAll(head, { ...CSV_OPTIONS, delimiter, to: MAX_HEADER_ROW, skip_records_with_error: true }).map(
      (cells, i) => ({
        delimiter,
        row: i + 1,
        names: cells.map((cell) => cell.trim().replace(/^"(.*)"$/, "$1")),
      }),
    ),
  );
  const { delimiter, row: headerRow, names } = findHeader(candidates, mapper) ?? { delimiter: ",", row: 0, names: [] };
  assertDistinctFields(names, `${source.name}, row ${headerRow}`);
  const columnCount = names.findLastIndex(Boolean) + 1;
  const parser = pipeline(Readable.from(readSourceText(source)), parse({ ...CSV_OPTIONS, delimiter }), () => {});
  let rowNumber = 0;
  try {
    for await (const cells of parser as AsyncIterable<string[]>) {
      const location = `row ${++rowNumber}`;
      if (rowNumber <= headerRow || isBlankOrHeader(cells, names)) continue;
      if (cells.length === 1 && cells[0]?.trim() === "```") continue;
      if (isTotalsRow(cells)) yield { note: `Skipped ${location}, a totals row.` };
      else if (cells.length >= columnCount && cells.slice(names.length).every(isBlank))
        yield { location, value: createRecord(names, cells) };
      else {
        const delimiterLabel = delimiter === "\t" ? "a tab" : `"${delimiter}"`;
        const cellCountLabel = `${cells.length} ${cells.length === 1 ? "cell" : "cells"}`;
        yield {
          location,
          problem: `has ${cellCountLabel}, but the header has ${columnCount}. Quote any text that contains ${delimiterLabel} or a line break`,
        };
      }
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const problem = error.code === "CSV_QUOTE_NOT_CLOSED" ? "unclosed quote" : error.message;
    yield { location: `row ${parser.info.records + 1}`, problem };
  }
}
