import type { ChatMessage } from "@/lib/assembly/answer";
import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { parsePassages } from "./passages";
import type { ConventionReader } from "./normalized-span";
import { parseNestedValue, toNonBlankString } from "./values";

/** Spring AI writes a list as `["a", "b"]` with no escaping. Its span events hold real arrays. */
function parseStringList(value: AttributeValue | undefined): string[] | undefined {
  const isQuotedList = typeof value === "string" && value.startsWith('["') && value.endsWith('"]');
  const list = isQuotedList ? parseNestedValue(value) : value;
  if (Array.isArray(list)) return list.length > 0 && list.every((item) => typeof item === "string") ? list : undefined;
  return isQuotedList ? value.slice(2, -2).split('", "') : undefined;
}

/** The list has no roles. It ends with the user's message and alternates, so an even count starts with the system's. */
function assignRoles(texts: string[]): ChatMessage[] {
  return texts.map((text, index) => ({
    role: (texts.length - index) % 2 === 1 ? "user" : index === 0 ? "system" : "assistant",
    text,
  }));
}

export const readSpringAiSpan: ConventionReader = ({ attributes, events }) => {
  const readList = (key: string): string[] | undefined => {
    const holder: Attributes = events.find((event) => key in event.attributes)?.attributes ?? attributes;
    return parseStringList(holder[key]);
  };
  switch (attributes["spring.ai.kind"]) {
    case "vector_store":
      if (attributes["db.operation.name"] !== "query") return undefined;
      return {
        operation: "retrieve",
        query: toNonBlankString(attributes["db.vector.query.content"]),
        documents: parsePassages(readList("db.vector.query.response.documents")),
      };
    case "tool_call":
      return {
        operation: "tool",
        name: toNonBlankString(attributes["spring.ai.tool.definition.name"]),
        input: parseNestedValue(attributes["spring.ai.tool.call.arguments"]),
        output: parseNestedValue(attributes["spring.ai.tool.call.result"]),
      };
    default: {
      if (attributes["gen_ai.operation.name"] !== "chat") return undefined;
      // Tool calls and their results are listed as empty texts.
      const texts = readList("gen_ai.prompt")?.filter((text) => toNonBlankString(text));
      return {
        messages: texts?.length ? assignRoles(texts) : undefined,
        reply: toNonBlankString(readList("gen_ai.completion")?.[0]),
      };
    }
  }
};
