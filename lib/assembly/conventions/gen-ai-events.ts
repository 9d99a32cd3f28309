import type { ChatMessage } from "@/lib/assembly/answer";
import type { Attributes, Span, AttributeValue } from "@/lib/ingest/otlp/span";
import { readContentBlocks } from "./content-blocks";
import { parseMessages, parseRole } from "./messages";
import { isRecord, parseNestedValue } from "./values";

/** The fields that name a content block of Bedrock Converse, which has no `type`. */
const CONVERSE_FIELDS = [
  "toolUse",
  "toolResult",
  "document",
  "searchResult",
  "image",
  "reasoningContent",
  "citationsContent",
  "guardContent",
  "cachePoint",
];

/** An event's fields: a log record's body, the JSON of Semantic Kernel and the Azure SDKs, or its own attributes. */
export function readEventBody({ attributes }: Span["events"][number]): AttributeValue {
  return parseNestedValue(attributes.body ?? attributes["gen_ai.event.content"]) ?? attributes;
}

function isContentBlock(block: AttributeValue): boolean {
  if (!isRecord(block)) return false;
  return "type" in block || CONVERSE_FIELDS.some((field) => field in block) || readContentBlocks([block]) !== undefined;
}

/** Parses `content` if it is a list of content blocks as JSON. Any other JSON is the message's text. */
function parseContent(content: AttributeValue | undefined): AttributeValue {
  const blocks = parseNestedValue(content);
  return Array.isArray(blocks) && blocks.some(isContentBlock) ? blocks : (content ?? null);
}

/** The messages of the older GenAI form, with one event for each, whose name matches `namePattern`. */
export function listEventMessages(events: Span["events"], namePattern: RegExp): Attributes[] {
  return events
    .filter(({ name }) => namePattern.test(name))
    .map((event) => {
      const body = readEventBody(event);
      const message = isRecord(body) ? (body.message ?? body) : body;
      const decoded = parseNestedValue(message);
      const isMessage = isRecord(decoded) && (isRecord(message) || "role" in decoded || "content" in decoded);
      const fields = isMessage ? decoded : { content: message };
      const role = parseRole(event.name.split(".")[1]) ?? "assistant";
      return { ...fields, role, content: parseContent(fields.content ?? fields.text) };
    });
}

/** Undefined if none of `eventMessages` has text, as when content is not captured. */
export function readEventMessages(eventMessages: Attributes[]): ChatMessage[] | undefined {
  const messages = parseMessages(eventMessages);
  return messages?.some(({ text }) => text) ? messages : undefined;
}
