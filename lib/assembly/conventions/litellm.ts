import type { ConventionReader } from "./normalized-span";
import { parseNestedValue, selectByPrefix } from "./values";

/**
 * Reads the provider's request and response, with one attribute for each field. LiteLLM records only this span if the
 * caller's span has already ended.
 */
export const readLiteLlmSpan: ConventionReader = ({ name, attributes }) => {
  if (name !== "raw_gen_ai_request") return undefined;
  const inputKey = Object.keys(attributes).find((key) => /^llm\.\w+\.(?:messages|contents|input)$/.test(key));
  if (!inputKey) return undefined;
  const fields = Object.entries(selectByPrefix(attributes, inputKey.replace(/\w+$/, "")));
  const payload = Object.fromEntries(fields.map(([key, value]) => [key, parseNestedValue(value) ?? null]));
  return { operation: "model", input: payload, output: payload };
};
