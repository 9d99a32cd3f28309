import type { Attributes } from "@/lib/ingest/otlp/span";

const MAX_DEPTH = 3;

/** Lists the scalars of `metadata` as text. A nested one has its own key, and a list's items are joined by commas. */
export function listMetadataFields(metadata: Attributes, depth = 1): [key: string, value: string][] {
  return Object.entries(metadata).flatMap(([key, value]): [string, string][] => {
    if (value === null) return [];
    if (typeof value !== "object") return [[key, String(value)]];
    if (Array.isArray(value)) return [[key, value.filter((item) => typeof item !== "object").join(", ")]];
    return depth < MAX_DEPTH ? listMetadataFields(value, depth + 1) : [];
  });
}
