import * as z from "zod";
import { formatCount, formatNumber } from "./format";

const REQUIRED = "is required";
const TYPE_NAMES: Record<string, string> = {
  int: "an integer",
  boolean: "true or false",
  array: "an array",
  object: "an object",
  record: "an object",
};
const FORMAT_NAMES: Record<string, string> = {
  date: "a date such as 2026-03-31",
  datetime: "an ISO 8601 timestamp such as 2026-03-31T09:30:00Z",
};

function describeBound(comparison: string, limit: number | bigint, origin: string): string {
  const unit = { string: "character", array: "item" }[origin];
  return unit
    ? `must have ${comparison} ${formatCount(Number(limit), unit)}`
    : `must be ${comparison} ${formatNumber(Number(limit))}`;
}

/** A zod error map: the violated constraint, worded to follow a field name. A schema's own message overrides it. */
export function describeConstraint(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined && issue.code !== "custom") return REQUIRED;
  switch (issue.code) {
    case "too_big":
      return describeBound(issue.inclusive ? "at most" : "less than", issue.maximum, issue.origin);
    case "too_small":
      if (issue.origin === "string" && issue.minimum === 1) return "must not be empty";
      return describeBound(issue.inclusive ? "at least" : "greater than", issue.minimum, issue.origin);
    case "invalid_type":
      return `must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "invalid_format":
      return `must be ${FORMAT_NAMES[issue.format] ?? (issue.pattern ? `a match for ${issue.pattern}` : `a valid ${issue.format}`)}`;
    default:
      return undefined;
  }
}

z.config({ customError: describeConstraint });

/** Such as `history[1].role`. */
export function formatPath(path: PropertyKey[]): string {
  return path
    .map((key, index) => (typeof key === "number" ? `[${key}]` : `${index ? "." : ""}${String(key)}`))
    .join("");
}

/** Such as "Missing field `question`". `noun` is what the caller calls a field. */
export function describeIssue({ path, message }: Pick<z.core.$ZodIssue, "path" | "message">, noun = "field"): string {
  if (path.length === 0) return `Invalid value: ${message}`;
  const field = `${noun} \`${formatPath(path)}\``;
  return message === REQUIRED ? `Missing ${field}` : `Invalid ${field}: ${message}`;
}
