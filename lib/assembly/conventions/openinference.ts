import type { ChatMessage, Passage } from "@/lib/assembly/answer";
import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { isTextPart, joinTextParts, findLastMessageText, parseMessages, parseRole } from "./messages";
import { parsePassage, parsePassages, parseRetrieverOutput } from "./passages";
import { parseOperation, type ConventionReader } from "./normalized-span";
import { readFlattenedList, toFiniteNumber, parseNestedValue, parseRecord, toNonBlankString } from "./values";

function readPayload(attributes: Attributes, direction: "input" | "output"): AttributeValue | undefined {
  const value = attributes[`${direction}.value`];
  return attributes[`${direction}.mime_type`] === "text/plain" ? toNonBlankString(value) : parseNestedValue(value);
}

function readMessages(attributes: Attributes, key: string): ChatMessage[] | undefined {
  const list = readFlattenedList(attributes, key).map((item) => ({
    role: parseRole(item["message.role"]) ?? (key.includes("output") ? "assistant" : "user"),
    text:
      toNonBlankString(item["message.content"]) ??
      joinTextParts(
        readFlattenedList(item, "message.contents")
          .filter((part) => isTextPart(part["message_content.type"]))
          .flatMap((part) => toNonBlankString(part["message_content.text"]) ?? []),
      ),
  }));
  return list.length ? list : parseMessages(attributes[key]);
}

function readDocument(item: Attributes): Passage[] {
  const passage = parsePassage({
    id: item["document.id"] ?? null,
    content: item["document.content"] ?? null,
    score: item["document.score"] ?? null,
    metadata: item["document.metadata"] ?? null,
  });
  return passage ? [passage] : [];
}

function readDocuments(attributes: Attributes, key: string): Passage[] | undefined {
  const parsedValue = parseNestedValue(attributes[key]);
  const items = Array.isArray(parsedValue)
    ? parsedValue.flatMap((item) => [parseRecord(item) ?? {}])
    : readFlattenedList(attributes, key);
  const passages = items.flatMap(readDocument);
  return passages.length ? passages : parsePassages(parsedValue);
}

/**
 * Merges the `flattened` attributes with `jsonPassages`, which may have more ids and is not truncated by the attribute
 * count limit.
 */
function mergePassageLists(
  flattened: Passage[] | undefined,
  jsonPassages: Passage[] | undefined,
): Passage[] | undefined {
  if (!flattened) return jsonPassages;
  if (!jsonPassages || !flattened.every(({ text }) => !text || jsonPassages.some((other) => other.text === text)))
    return flattened;
  if (!jsonPassages.some(({ text }) => text)) return flattened;
  return jsonPassages.map((passage, i) => {
    const match = flattened[i]?.text === passage.text ? flattened[i] : undefined;
    if (!match) return passage;
    const id = match.id === parsePassage(match.text)?.id ? passage.id : match.id;
    return {
      id,
      text: passage.text,
      score: match.score ?? passage.score,
      metadata: { ...passage.metadata, ...match.metadata },
    };
  });
}

export const readOpenInferenceSpan: ConventionReader = ({ attributes, droppedAttributes, failed }) => {
  const kind = toNonBlankString(attributes["openinference.span.kind"]);
  const input = readPayload(attributes, "input");
  const output = readPayload(attributes, "output");
  if (kind === undefined && input === undefined && output === undefined) return undefined;
  const operation = parseOperation(kind);
  const common = {
    operation,
    input,
    output,
    name: toNonBlankString(attributes["tool.name"]),
    labels: parseRecord(attributes.metadata),
  };

  switch (operation) {
    case "model":
      return {
        ...common,
        messages: readMessages(attributes, "llm.input_messages"),
        reply: findLastMessageText(readMessages(attributes, "llm.output_messages"), "assistant"),
        model: toNonBlankString(attributes["llm.model_name"]),
        toolArguments: parseNestedValue(
          attributes["llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments"],
        ),
        variables: parseRecord(attributes["llm.prompt_template.variables"]),
        finishReason: toNonBlankString(
          attributes["llm.finish_reason"] ?? attributes["llm.output_messages.0.message.finish_reason"],
        ),
        inputTokens: toFiniteNumber(attributes["llm.token_count.prompt"]),
        outputTokens: toFiniteNumber(attributes["llm.token_count.completion"]),
      };
    case "retrieve": {
      const raw = attributes["retrieval.documents"];
      const retrievedPassages = mergePassageLists(
        readDocuments(attributes, "retrieval.documents"),
        parseRetrieverOutput(output),
      );
      const model = toNonBlankString(attributes["llm.model_name"]);
      // Bedrock's RetrieveAndGenerate is one span of this kind, whose output is the model's reply.
      if (model && typeof output === "string")
        return { ...common, operation: "model", model, documents: retrievedPassages };
      return { ...common, output: output ?? raw, documents: retrievedPassages };
    }
    case "rerank": {
      const candidates = readDocuments(attributes, "reranker.input_documents");
      const rerankedPassages = mergePassageLists(
        readDocuments(attributes, "reranker.output_documents"),
        parseRetrieverOutput(output),
      );
      // An empty list is written as no attributes at all.
      const isEmptyResult = candidates && output === undefined && !droppedAttributes && !failed;
      return {
        ...common,
        query: toNonBlankString(attributes["reranker.query"]),
        candidates,
        documents: isEmptyResult ? (rerankedPassages ?? []) : rerankedPassages,
      };
    }
    default:
      return common;
  }
};
