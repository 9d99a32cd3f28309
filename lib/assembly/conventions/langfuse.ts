import { extractTokenUsage } from "./provider";
import { parseOperation, type ConventionReader } from "./normalized-span";
import { findFirstValue, parseNestedValue, parseRecord, toNonBlankString } from "./values";

export const readLangfuseSpan: ConventionReader = ({ attributes }) => {
  const listFieldKeys = (name: string): string[] => [`langfuse.observation.${name}`, `langfuse.trace.${name}`];
  const type = toNonBlankString(attributes["langfuse.observation.type"]);
  const [input, output] = [
    findFirstValue(attributes, listFieldKeys("input"), parseNestedValue),
    findFirstValue(attributes, listFieldKeys("output"), parseNestedValue),
  ];
  if (type === undefined && input === undefined && output === undefined) return undefined;
  return {
    // Langfuse's exporter forwards other libraries' spans with the type "span". Their `gen_ai.operation.name` is more
    // specific.
    operation: type === "span" && "gen_ai.operation.name" in attributes ? undefined : parseOperation(type),
    input,
    output,
    model: toNonBlankString(attributes["langfuse.observation.model.name"]),
    ...extractTokenUsage(parseNestedValue(attributes["langfuse.observation.usage_details"])),
    labels: findFirstValue(attributes, listFieldKeys("metadata"), parseRecord),
  };
};
