import type { AttributeValue } from "@/lib/ingest/otlp/span";
import { isRecord, parseNestedValue } from "./values";

/** The value of a text block of MCP or Anthropic, or of a text or JSON block of Bedrock Converse. */
function readBlock(block: AttributeValue): AttributeValue | undefined {
  if (!isRecord(block)) return undefined;
  if (block.type === "text") return parseNestedValue(block.text);
  return Object.keys(block).length === 1 ? parseNestedValue(block.text ?? block.json) : undefined;
}

/** The values of a list of content blocks, with their JSON parsed. Undefined if `blocks` is anything else. */
export function readContentBlocks(blocks: AttributeValue | undefined): AttributeValue[] | undefined {
  if (!Array.isArray(blocks) || blocks.length === 0) return undefined;
  const values: AttributeValue[] = [];
  for (const block of blocks) {
    const value = readBlock(block);
    if (value === undefined) return undefined;
    values.push(value);
  }
  return values;
}

/** A tool's `result` without the content blocks around it. A single block gives its value, and several give a list. */
export function unwrapContentBlocks(result: AttributeValue | undefined): AttributeValue | undefined {
  const values = readContentBlocks(isRecord(result) && !("artifact" in result) ? result.content : result);
  return values?.length === 1 ? values[0] : (values ?? result);
}
