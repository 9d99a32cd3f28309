import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { AttributeValue } from "@/lib/ingest/otlp/span";
import { AppError } from "@/lib/shared/errors";
import type { FileEntry } from "./entry";
import { assertSizeLimit, MAX_DECODED_BYTES, type FileSource } from "./source";

function toValue(cell: unknown): AttributeValue {
  if (cell === undefined || cell === null || Number.isNaN(cell)) return null;
  if (typeof cell === "bigint") return Number.isSafeInteger(Number(cell)) ? Number(cell) : String(cell);
  if (typeof cell !== "object") return cell as AttributeValue;
  if (cell instanceof Date) return cell.toISOString();
  if (cell instanceof Uint8Array) return Buffer.from(cell).toString("base64");
  if (Array.isArray(cell) || ArrayBuffer.isView(cell)) return Array.from(cell as unknown[], toValue);
  // `__index_level_0__` is the index that pandas writes.
  const fields = Object.entries(cell).filter(([key]) => !key.startsWith("__index_level_"));
  return Object.fromEntries(fields.map(([key, value]) => [key, toValue(value)]));
}

/** The records of a Parquet file. One row group is in memory at a time. */
export async function* readParquetEntries(source: FileSource): AsyncGenerator<FileEntry> {
  const { content } = source;
  const file = typeof content === "string" ? await asyncBufferFromFile(content) : new Uint8Array(content).buffer;
  const metadata = await parquetMetadataAsync(file);
  const groupSizes = metadata.row_groups.map((group) => Number(group.total_byte_size));
  assertSizeLimit(
    source,
    groupSizes.reduce((sum, size) => sum + size, 0),
  );
  if (groupSizes.some((size) => size > MAX_DECODED_BYTES))
    throw new AppError(
      "payload_too_large",
      `${source.name} has a row group that exceeds the limit of ${MAX_DECODED_BYTES / 2 ** 20} MiB uncompressed. Write it with a smaller row_group_size.`,
    );
  let rowCount = 0;
  for (const group of metadata.row_groups) {
    const range = { rowStart: rowCount, rowEnd: rowCount + Number(group.num_rows) };
    for (const row of await parquetReadObjects({ file, metadata, compressors, ...range }))
      yield { location: `row ${++rowCount}`, value: toValue(row) };
  }
}
