import { isDeepStrictEqual } from "node:util";
import { caseSchema, type GoldenCase } from "@/lib/ingest/files/golden-case";
import { truncateLine } from "@/lib/shared/text/clean-text";
import type { FieldDiff } from "./responses";

const MAX_VALUE_LENGTH = 300;
const CONTENT_FIELDS = caseSchema.keyof().options.filter((field) => field !== "editedAt");

/** Drops undefined properties, as storage does. */
const normalizeValue = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));

/** Reviewers read these, so lists and objects are shown as their values and not as JSON. */
function flattenValue(value: unknown): string {
  if (typeof value === "object" && value)
    return Object.values(value)
      .map(flattenValue)
      .filter(Boolean)
      .join(Array.isArray(value) ? "; " : ": ");
  return value === true ? "yes" : typeof value === "string" ? value : JSON.stringify(value);
}

function formatValue(value: unknown): string | null {
  return value === undefined ? null : truncateLine(flattenValue(value), MAX_VALUE_LENGTH);
}

export function diffCases(stored: GoldenCase, incoming: GoldenCase): FieldDiff[] {
  return CONTENT_FIELDS.filter(
    (field) =>
      stored[field] !== incoming[field] &&
      !isDeepStrictEqual(normalizeValue(stored[field]), normalizeValue(incoming[field])),
  ).map((field) => ({ field, stored: formatValue(stored[field]), incoming: formatValue(incoming[field]) }));
}
