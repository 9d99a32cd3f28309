import { maskText } from "./mask-text";
import type { Mask } from "./masking";

/**
 * Returns a copy of `record` with every string masked, at any depth. Whatever users send outside a trace passes through
 * here before it is stored. `generatedFields` names the fields that hold our own ids, times and enum values, which a
 * project's pattern must not corrupt.
 */
export function maskRecord<T>(record: T, mask: Mask, generatedFields: readonly string[] = []): T {
  function maskValue(value: unknown, key: string): unknown {
    if (typeof value === "string") return maskText(value, mask, key);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => maskValue(item, key));
    // Its keys are users' text too, and may equal one of `generatedFields`.
    if (key === "metadata") return JSON.parse(maskText(JSON.stringify(value), mask));
    return Object.fromEntries(
      Object.entries(value).map(([name, field]) => [
        name,
        generatedFields.includes(name) ? field : maskValue(field, name),
      ]),
    );
  }
  return maskValue(record, "") as T;
}
