import { parseMessages } from "./messages";
import type { ConventionReader } from "./normalized-span";
import { findFirstValue, parseNestedValue, parseRecord } from "./values";

/** Reads an agent run, and the tool spans of versions that predate the GenAI conventions. */
export const readPydanticAiSpan: ConventionReader = ({ attributes }) => {
  if ("tool_response" in attributes)
    return {
      operation: "tool",
      input: parseNestedValue(attributes.tool_arguments),
      output: parseNestedValue(attributes.tool_response),
    };
  const messages = findFirstValue(attributes, ["pydantic_ai.all_messages", "all_messages_events"], parseMessages);
  return (
    messages && {
      operation: "chain",
      messages,
      output: parseNestedValue(attributes.final_result),
      labels: parseRecord(attributes.metadata),
    }
  );
};
