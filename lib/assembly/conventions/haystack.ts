import type { ConventionReader, SpanOperation } from "./normalized-span";
import { findFirstValue, parseNestedValue, parseRecord, toNonBlankString } from "./values";

const COMPONENT_OPERATIONS: [RegExp, SpanOperation][] = [
  [/Generator$/, "model"],
  [/Retriever$|WebSearch$/, "retrieve"],
  [/Ranker$/, "rerank"],
  [/Embedder$/, "embed"],
  [/PromptBuilder$/, "prompt"],
];
const listAttributeKeys = (direction: string): string[] => [
  `haystack.component.${direction}`,
  `haystack.pipeline.${direction}_data`,
  `haystack.agent.step.tool.${direction}`,
  `haystack.agent.${direction}`,
];
const [INPUT_KEYS, OUTPUT_KEYS] = [listAttributeKeys("input"), listAttributeKeys("output")];

export const readHaystackSpan: ConventionReader = ({ name, attributes }) => {
  if (!name.startsWith("haystack.")) return undefined;
  const type = toNonBlankString(attributes["haystack.component.type"]) ?? "";
  return {
    operation: name.endsWith(".tool")
      ? "tool"
      : (COMPONENT_OPERATIONS.find(([pattern]) => pattern.test(type))?.[1] ?? "chain"),
    name: toNonBlankString(attributes["haystack.component.name"]),
    input: findFirstValue(attributes, INPUT_KEYS, parseNestedValue),
    output: findFirstValue(attributes, OUTPUT_KEYS, parseNestedValue),
    labels: parseRecord(attributes["haystack.pipeline.metadata"]),
  };
};
