import { writeFileSync } from "node:fs";
import type { EncodedToken } from "@/lib/diagnosis/model/encode-window";
import { encodeRowColumns, encodeTokenColumns, type RowLabels } from "./encode-row";

export interface EncodedRow {
  tokens: EncodedToken[];
  labels: RowLabels;
}

/** Writes a safetensors file with one tensor for each column, in which the rows are concatenated. */
export function writeShard(file: string, rows: EncodedRow[]): void {
  const columns = new Map<string, number[]>();
  const appendValues = (values: Record<string, number>): void => {
    for (const name in values) columns.getOrInsertComputed(name, () => []).push(values[name]!);
  };
  for (const { tokens, labels } of rows) {
    appendValues(encodeRowColumns(tokens, labels));
    for (const token of tokens) appendValues(encodeTokenColumns(token, labels));
  }
  const tensors = [...columns].map(([name, values]) => {
    const isSmall = !["ids", "evidence", "lengths"].includes(name);
    return { name, dtype: isSmall ? "I8" : "I32", values: isSmall ? Int8Array.from(values) : Int32Array.from(values) };
  });
  // The format requires each tensor to be aligned to its element size.
  tensors.sort((a, b) => b.values.BYTES_PER_ELEMENT - a.values.BYTES_PER_ELEMENT);
  let offset = 0;
  const entries = tensors.map(({ name, dtype, values }) => [
    name,
    { dtype, shape: [values.length], data_offsets: [offset, (offset += values.byteLength)] },
  ]);
  const json = JSON.stringify(Object.fromEntries(entries));
  const header = Buffer.from(json.padEnd(8 * Math.ceil(json.length / 8)));
  const parts = [BigUint64Array.of(BigInt(header.length)), ...tensors.map(({ values }) => values)].map(({ buffer }) =>
    Buffer.from(buffer),
  );
  writeFileSync(file, Buffer.concat(parts.toSpliced(1, 0, header)));
}
