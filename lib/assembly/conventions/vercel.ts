import { parsePassages, applyRanking } from "./passages";
import type { ConventionReader, SpanOperation } from "./normalized-span";
import { findFirstValue, findNestedValue, toFiniteNumber, parseNestedValue, toNonBlankString } from "./values";

const OPERATIONS: [RegExp, SpanOperation][] = [
  [/\.do(?:Generate|Stream)$/, "model"],
  [/^ai\.rerank/, "rerank"],
  [/^ai\.embed/, "embed"],
  [/^ai\.toolCall/, "tool"],
];

/** The AI SDK up to 6. From 7 it follows the GenAI conventions, and only a rerank keeps these attributes. */
export const readVercelSpan: ConventionReader = ({ attributes }) => {
  const documents = attributes["ai.documents"];
  const candidates = Array.isArray(documents)
    ? parsePassages(documents.map((item) => parseNestedValue(item) ?? null))
    : undefined;
  const rerankFields = candidates && { candidates, documents: applyRanking(attributes["ai.ranking"], candidates) };
  const operationId = toNonBlankString(attributes["ai.operationId"]);
  if (operationId === undefined) return rerankFields;
  return {
    ...rerankFields,
    operation: OPERATIONS.find(([pattern]) => pattern.test(operationId))?.[1] ?? "chain",
    name: findFirstValue(attributes, ["ai.toolCall.name", "ai.telemetry.functionId"], toNonBlankString),
    input: findFirstValue(
      attributes,
      ["ai.prompt.messages", "ai.prompt", "ai.toolCall.args", "ai.toolCall.input"],
      parseNestedValue,
    ),
    output: findFirstValue(attributes, ["ai.toolCall.result", "ai.toolCall.output"], parseNestedValue),
    reply: findFirstValue(attributes, ["ai.response.text", "ai.response.object"], toNonBlankString),
    toolArguments: findNestedValue(
      parseNestedValue(attributes["ai.response.toolCalls"]),
      ["input", "args"],
      parseNestedValue,
    ),
    model: findFirstValue(attributes, ["ai.response.model", "ai.model.id"], toNonBlankString),
    finishReason: toNonBlankString(attributes["ai.response.finishReason"]),
    inputTokens: findFirstValue(attributes, ["ai.usage.inputTokens", "ai.usage.promptTokens"], toFiniteNumber),
    outputTokens: findFirstValue(attributes, ["ai.usage.outputTokens", "ai.usage.completionTokens"], toFiniteNumber),
  };
};
