import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { extractContentText } from "./messages";
import type { ServerToolCall } from "./normalized-span";
import { isRecord, parseNestedValue, toNonBlankString } from "./values";

/** Unwraps `gen_ai.tool.call.result`, which is `{value}`, `{parts}` or both. Older libraries send the bare result. */
export function readToolResult(attribute: AttributeValue | undefined): AttributeValue | undefined {
  const result = parseNestedValue(attribute);
  if (!isRecord(result)) return result;
  const { value, parts, ...otherFields } = result;
  if (Object.keys(otherFields).length > 0) return result;
  if (!Array.isArray(parts) || (value !== undefined && value !== null))
    return "value" in result ? parseNestedValue(value) : result;
  const texts = parts.map(extractContentText).filter(Boolean);
  if (texts.length === 0) return parts.filter((part) => isRecord(part) && part.type !== "blob");
  const values = texts.map((text) => parseNestedValue(text) ?? null);
  return values.length === 1 ? values[0] : values;
}

/** A server tool's request or response without its type discriminator, or undefined if it has no other field. */
function readPayload(details: AttributeValue | undefined): Attributes | undefined {
  if (!isRecord(details)) return undefined;
  const { type: _type, type_original: _originalType, ...payload } = details;
  return Object.keys(payload).length > 0 ? payload : undefined;
}

/** The tools that the provider ran during a call, from the parts of `gen_ai.output.messages`. */
export function readServerToolCalls(messages: AttributeValue | undefined): ServerToolCall[] {
  const parts = [messages]
    .flat()
    .flatMap((message) => (isRecord(message) ? message.parts : []))
    .filter(isRecord);
  const requests = new Map(parts.filter(({ type }) => type === "server_tool_call").map((part) => [part.id, part]));
  return parts
    .filter(({ type }) => type === "server_tool_call_response")
    .map(({ id, server_tool_call_response: response }) => ({
      name: toNonBlankString(requests.get(id)?.name) ?? "server tool",
      input: readPayload(requests.get(id)?.server_tool_call),
      output: readPayload(response),
    }));
}
