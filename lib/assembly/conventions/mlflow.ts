import { extractTokenUsage } from "./provider";
import { parseOperation, type ConventionReader } from "./normalized-span";
import { findNestedValue, parseNestedValue, toNonBlankString } from "./values";

/** MLflow encodes every value as JSON, including plain strings. */
export const readMlflowSpan: ConventionReader = ({ attributes }) => {
  const readField = (name: string): ReturnType<typeof parseNestedValue> =>
    parseNestedValue(attributes[`mlflow.${name}`]);
  const type = toNonBlankString(readField("spanType"));
  if (type === undefined) return undefined;
  const version = findNestedValue(
    readField("linkedPrompts") ?? readField("traceTag.mlflow.linkedPrompts"),
    ["version"],
    toNonBlankString,
  );
  return {
    operation: parseOperation(type),
    input: readField("spanInputs"),
    output: readField("spanOutputs"),
    model: toNonBlankString(readField("llm.model")),
    ...extractTokenUsage(readField("chat.tokenUsage")),
    labels: version === undefined ? undefined : { promptVersion: version },
  };
};
