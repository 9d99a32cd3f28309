import { isRecord } from "@/lib/assembly/conventions/values";
import type { ColumnMapper } from "./column-mapper";
import { readCsvEntries } from "./csv-entries";
import { COMMENT_LINE, type FileEntry } from "./entry";
import { flattenEvaluationResult } from "./evaluation-results";
import { readJsonEntries } from "./json-entries";
import { readMagicNumber, readSourceText, toFileError, type FileSource } from "./source";

const ZIP_MAGIC = "504b0304";
const PARQUET_MAGIC = "50415231";

/** The content decides the format, since a pipe has no name. Binary readers are loaded only when needed. */
async function openEntries(source: FileSource, mapper: ColumnMapper): Promise<AsyncIterable<FileEntry> | FileEntry[]> {
  const magic = await readMagicNumber(source);
  if (magic === ZIP_MAGIC) return (await import("./xlsx/xlsx-entries")).readXlsxEntries(source, mapper);
  if (magic === PARQUET_MAGIC) return (await import("./parquet-entries")).readParquetEntries(source);
  for await (const head of readSourceText(source)) {
    if (head.trim())
      return /^\s*(?:\{|\[\s*(?:[{\]"]|$))/.test(head.replace(COMMENT_LINE, ""))
        ? readJsonEntries(source)
        : readCsvEntries(source, head, mapper);
  }
  return [];
}

/** Yields the records of a file in any supported format, with nested evaluation results flattened. */
export async function* readEntries(source: FileSource, mapper: ColumnMapper): AsyncGenerator<FileEntry> {
  try {
    for await (const entry of await openEntries(source, mapper)) {
      const records = "value" in entry && isRecord(entry.value) && flattenEvaluationResult(entry.value);
      if (records) yield* records.map((value) => ({ ...entry, value }));
      else yield entry;
    }
  } catch (error) {
    throw toFileError(source, error);
  }
}
