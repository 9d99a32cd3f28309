import type { AttributeValue } from "@/lib/ingest/otlp/span";
import { parseRetrieverOutput } from "./passages";
import type { ConventionReader, NormalizedSpan } from "./normalized-span";
import { findFirstValue, parseNestedValue } from "./values";

function buildNormalizedSpan(
  getFieldValue: (field: "question" | "answer" | "chunks") => AttributeValue | undefined,
): NormalizedSpan | undefined {
  const [question, answer, documents] = [
    getFieldValue("question"),
    getFieldValue("answer"),
    parseRetrieverOutput(getFieldValue("chunks")),
  ];
  if (question === undefined && answer === undefined && !documents) return undefined;
  return {
    operation: documents && answer === undefined ? "retrieve" : undefined,
    input: question,
    output: answer,
    documents,
  };
}

/** Reads the attributes that the project's `attributes` setting specifies. */
export const readConfiguredSpan: ConventionReader = ({ attributes, labelKeys }) => {
  const normalized =
    labelKeys && buildNormalizedSpan((field) => findFirstValue(attributes, labelKeys[field] ?? [], parseNestedValue));
  return (
    normalized && {
      ...normalized,
      named: { question: normalized.input !== undefined, answer: normalized.output !== undefined },
    }
  );
};

const FIELD_PATTERNS = {
  question: /(?:^|\.)(?:question|user[._](?:query|input|message))$/,
  answer: /(?:^|\.)(?:final_)?answer$/,
  chunks: /(?:^|\.)(?:retrieved[._])?(?:documents|docs|chunks|passages|contexts)$/,
};

/** Reads a span that follows no convention, by descriptive attribute names such as `question` and `answer`. */
export const readPlainSpan: ConventionReader = ({ attributes }) => {
  const keys = Object.keys(attributes).filter((key) => !/^(?:ragcause|dns)\./.test(key));
  return buildNormalizedSpan((field) =>
    findFirstValue(
      attributes,
      keys.filter((key) => FIELD_PATTERNS[field].test(key)),
      parseNestedValue,
    ),
  );
};
