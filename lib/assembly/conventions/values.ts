import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { cleanText } from "@/lib/shared/text/clean-text";
import { parseLiteral } from "./parse-literal";

const UNSTORABLE_ESCAPE = /\\u(?:0000|d[89a-f])/i;
const cleanStrings = (_: string, value: unknown): unknown => (typeof value === "string" ? cleanText(value) : value);

export function isRecord(value: AttributeValue | undefined): value is Attributes {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What libraries record in place of content that they were told not to capture, or could not serialize. */
const PLACEHOLDER =
  /^(?:[<[]|__|\*\*\*)(?:(?:content |fully )?(?:elided|redacted|masked|omitted|hidden|filtered|scrubbed)(?: due to [^\]>]*)?|not (?:specified|serializable|captured|recorded))(?:[>\]]|__|\*\*\*)\s*$|^redacted-by-litellm$/i;

export function isPlaceholder(value: AttributeValue | undefined): boolean {
  return typeof value === "string" && value.length <= 80 && PLACEHOLDER.test(value);
}

/** Matches the start of Python's `repr` of a list, a dict or an object with named fields. */
const PYTHON_REPR = /^(?:[[{(]+'|[[(]*[A-Z]\w+\(\s*\w+=)/;

/**
 * Parses a string as JSON or as a Python `repr`, repeatedly if it is multiply encoded. Returns any other value
 * unchanged, and undefined for `__REDACTED__`.
 */
export function parseNestedValue(value: AttributeValue | undefined): AttributeValue | undefined {
  if (isPlaceholder(value)) return undefined;
  if (typeof value !== "string") return value;
  try {
    if (PYTHON_REPR.test(value)) return parseNestedValue(JSON.stringify(parseLiteral(value)));
    // Avoids the cost of a parse exception for text that only starts with a citation or a quotation mark.
    if (!/^\s*(?:\{\s*["}]|\[|")/.test(value) || !/[\]}"]$/.test(value.trimEnd())) return value;
    return parseNestedValue(
      JSON.parse(value, UNSTORABLE_ESCAPE.test(value) ? cleanStrings : undefined) as AttributeValue,
    );
  } catch {
    return value;
  }
}

/** Unwraps an object whose only key is one of `keys`. Libraries wrap a value that is not an object in this way. */
export function unwrapValue(value: AttributeValue | undefined, keys: string[]): AttributeValue | undefined {
  const [firstEntry, ...others] = isRecord(value) ? Object.entries(value) : [];
  return firstEntry && !others.length && keys.includes(firstEntry[0]) ? parseNestedValue(firstEntry[1]) : value;
}

/** The attributes whose keys start with `prefix`, without it. */
export function selectByPrefix(attributes: Attributes, prefix: string): Attributes {
  const entries = Object.entries(attributes).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(entries.map(([key, value]) => [key.slice(prefix.length), value]));
}

/** Like `findFirstValue`, but searches nested objects and arrays breadth-first, to `maxDepth` levels. */
export function findNestedValue<T>(
  value: AttributeValue | undefined,
  keys: readonly string[],
  read: (value: AttributeValue) => T | undefined,
  maxDepth = 8,
): T | undefined {
  let level = [value];
  for (let currentDepth = 0; currentDepth < maxDepth && level.length; currentDepth++) {
    const next: AttributeValue[] = [];
    for (const item of level) {
      if (typeof item !== "object" || item === null) continue;
      const found = isRecord(item) ? findFirstValue(item, keys, read) : undefined;
      if (found !== undefined) return found;
      for (const inner of Object.values(item)) if (typeof inner === "object") next.push(inner);
    }
    level = next;
  }
  return undefined;
}

export function parseRecord(value: AttributeValue | undefined): Attributes | undefined {
  const record = parseNestedValue(value);
  return isRecord(record) ? record : undefined;
}

/** Returns `value` if it is a non-blank string. A number is converted, because ids and versions can be either type. */
export function toNonBlankString(value: AttributeValue | undefined): string | undefined {
  if (typeof value === "number") return String(value);
  return typeof value === "string" && !isPlaceholder(value) && /\S/.test(value) ? value : undefined;
}

export function toFiniteNumber(value: AttributeValue | undefined): number | undefined {
  const number = typeof value === "string" && value.trim() ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : undefined;
}

/** The first defined result of `read` for the values under `keys`. */
export function findFirstValue<T>(
  record: Attributes,
  keys: readonly string[],
  read: (value: AttributeValue) => T | undefined,
): T | undefined {
  for (const key of keys) {
    const value = record[key];
    const result = value === undefined ? undefined : read(value);
    if (result !== undefined) return result;
  }
  return undefined;
}

/** The items of a flattened list, `prefix.N.rest`, by index and keyed by `rest`. Indexes may have gaps. */
export function readFlattenedList(attributes: Attributes, prefix: string): Attributes[] {
  const items = new Map<number, Attributes>();
  for (const key in attributes) {
    if (key[prefix.length] !== "." || !key.startsWith(prefix)) continue;
    const dotIndex = key.indexOf(".", prefix.length + 1);
    const index = Number(key.slice(prefix.length + 1, dotIndex));
    if (dotIndex < 0 || !Number.isInteger(index)) continue;
    const item = items.get(index) ?? {};
    item[key.slice(dotIndex + 1)] = attributes[key] ?? null;
    items.set(index, item);
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}
