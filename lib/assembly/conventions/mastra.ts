import type { ConventionReader } from "./normalized-span";
import { parseNestedValue, toNonBlankString } from "./values";

const INTERNAL_SPAN_TYPE = /^(?:processor_run|model_chunk|generic|rag_vector_operation|memory_operation)$/;

/** Model and tool calls also follow the GenAI conventions, which name their operation. */
export const readMastraSpan: ConventionReader = ({ attributes }) => {
  const type = toNonBlankString(attributes["mastra.span.type"]);
  if (type === undefined || INTERNAL_SPAN_TYPE.test(type)) return undefined;
  return {
    input: parseNestedValue(attributes[`mastra.${type}.input`]),
    output: parseNestedValue(attributes[`mastra.${type}.output`]),
  };
};
