import type { AttributeValue } from "@/lib/ingest/otlp/span";
import type { ConventionReader } from "./normalized-span";
import { parseNestedValue, unwrapValue } from "./values";

/** Google's Agent Development Kit. The GenAI attributes of the same span name the operation. */
export const readGoogleAdkSpan: ConventionReader = ({ attributes }) => {
  // ADK writes `{}` for a field that does not apply or whose content is not captured.
  const readField = (name: string): AttributeValue | undefined => {
    const value = attributes[`gcp.vertex.agent.${name}`];
    return value === "{}" ? undefined : parseNestedValue(value);
  };
  // The span that merges parallel tool calls repeats their results.
  if (attributes["gcp.vertex.agent.tool_call_args"] === "N/A") return { operation: "chain" };
  const input = readField("llm_request") ?? readField("tool_call_args");
  const output = readField("llm_response") ?? unwrapValue(readField("tool_response"), ["result"]);
  return input === undefined && output === undefined ? undefined : { input, output };
};
