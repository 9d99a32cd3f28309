import type { core } from "zod";
import { isRecord } from "@/lib/assembly/conventions/values";
import type { AttributeValue } from "@/lib/ingest/otlp/span";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { describeIssue } from "@/lib/shared/text/describe-issue";

/**
 * Formats `issue` with the column name and the invalid value. Path segments that preprocessing added, as when `5`
 * becomes a vote object, are omitted.
 */
export function describeCellError(issue: core.$ZodIssue, column: string, cell: AttributeValue | undefined): string {
  const path: PropertyKey[] = [column];
  let value = cell;
  for (const segment of issue.path.slice(1)) {
    if (typeof segment === "number" && Array.isArray(value)) value = value[segment];
    else if (typeof segment === "string" && isRecord(value)) value = value[segment];
    else continue;
    path.push(segment);
  }
  const message = describeIssue({ path, message: issue.message });
  return value === undefined ? message : `${message} (got ${truncateLine(JSON.stringify(value), 60)})`;
}
