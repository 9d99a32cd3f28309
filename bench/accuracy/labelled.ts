import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { Range } from "@/lib/diagnosis/diagnosis";

/** An answer with the ranges that people marked as unsupported. */
export interface SupportRow {
  question: string | null;
  chunks: string[];
  answer: string;
  unsupported: (Range & { kind: string })[];
  meta: { level: string; group: string; kind?: string; notFactChecked?: Range[] };
}

/** Parses a JSON Lines file, plain or gzipped, including the label fields that the product ignores. */
export function readLabelledRows<Row>(path: string): Row[] {
  const bytes = readFileSync(path);
  const text = (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Row);
}
