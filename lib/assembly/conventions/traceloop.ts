import type { AttributeValue } from "@/lib/ingest/otlp/span";
import { parsePassage } from "./passages";
import type { ConventionReader, SpanOperation } from "./normalized-span";
import { isRecord, parseNestedValue, toNonBlankString, selectByPrefix, unwrapValue } from "./values";

const REQUEST_OPERATIONS: Record<string, SpanOperation> = {
  chat: "model",
  completion: "model",
  embedding: "embed",
  rerank: "rerank",
};

/** For LangChain, the value is under `inputs` or `outputs` in an object that also has the run's tags and settings. */
function unwrapEntityValue(attribute: AttributeValue | undefined, key: string): AttributeValue | undefined {
  const value = parseNestedValue(attribute);
  return isRecord(value) && `${key}s` in value ? parseNestedValue(value[`${key}s`]) : unwrapValue(value, [key]);
}

export const readTraceloopSpan: ConventionReader = ({ attributes, events }) => {
  const hits = events.filter(({ name }) => name === "db.query.result" || name === "db.search.result");
  if (hits.length) {
    const documents = hits.flatMap((hit) => parsePassage(selectByPrefix(hit.attributes, `${hit.name}.`)) ?? []);
    return { operation: "retrieve", documents };
  }
  const kind = toNonBlankString(attributes["traceloop.span.kind"]);
  const requestType = toNonBlankString(attributes["llm.request.type"]);
  if (kind === undefined && requestType === undefined) return undefined;
  const name = toNonBlankString(attributes["traceloop.entity.name"]);
  const isRetrieval = /\.a?retrieve$/.test(name ?? "");
  return {
    operation: kind === "tool" ? kind : isRetrieval ? "retrieve" : REQUEST_OPERATIONS[requestType ?? kind ?? ""],
    name,
    input: unwrapEntityValue(attributes["traceloop.entity.input"], "input"),
    output: unwrapEntityValue(attributes["traceloop.entity.output"], "output"),
  };
};
