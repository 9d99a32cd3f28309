import type { ChatMessage } from "@/lib/assembly/answer";
import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { findFirstValue, isRecord, parseNestedValue, parseRecord, toNonBlankString } from "./values";

const ROLE_PATTERNS: [RegExp, ChatMessage["role"]][] = [
  [/^(?:system|developer)/i, "system"],
  [/^(?:user|human)/i, "user"],
  [/^(?:assistant|ai|model|agent|bot|chatbot)(?:$|message)/i, "assistant"],
  [/^(?:tool|function)/i, "tool"],
];
const TOOL_RESULT_TYPE = /^(?:tool.(?:call.)?(?:response|result|return)|function.call.output)$/;
/** Bedrock Converse and Gemini name a part by its only field, and not by `type`. */
const TOOL_RESULT_FIELDS = ["toolResult", "function_response", "functionResponse"];

export function parseRole(name: AttributeValue | undefined): ChatMessage["role"] | undefined {
  return typeof name === "string" ? ROLE_PATTERNS.find(([pattern]) => pattern.test(name))?.[1] : undefined;
}

/** Whether a content part of this `type` is text that the user sees. Reasoning is not. */
export function isTextPart(type: AttributeValue | undefined): boolean {
  return typeof type !== "string" || /^(?!reasoning|summary)(?:.*text|transcription)$/i.test(type);
}

/** Joins text parts with line breaks, except where a provider split a sentence to attach a citation to a part of it. */
export function joinTextParts(texts: string[]): string {
  return texts
    .map((text, index) =>
      index === 0 || texts[index - 1]!.endsWith(" ") || /^(?: |[.,;:!?)](?:\s|$)|[。，、])/.test(text)
        ? text
        : `\n${text}`,
    )
    .join("");
}

/** Whether `part` is a text block of Anthropic or Bedrock Converse that cites a document. */
export function hasCitations(part: AttributeValue): boolean {
  return isRecord(part) && ((part.type === "text" && Array.isArray(part.citations)) || "citationsContent" in part);
}

/** The text of a message's content: a string, or parts of which some are text. */
export function extractContentText(content: AttributeValue | undefined): string {
  if (Array.isArray(content)) {
    if (!content.some(hasCitations)) return joinTextParts(content.map(extractContentText).filter(Boolean));
    // The blocks of a cited reply are consecutive ranges of one text, and some are only whitespace.
    return content
      .map((part) => (isRecord(part) && typeof part.text === "string" ? part.text : extractContentText(part)))
      .join("");
  }
  if (!isRecord(content)) return toNonBlankString(content) ?? "";
  // Gemini marks reasoning with `thought` on an ordinary text part.
  return isTextPart(content.type) && content.thought !== true
    ? extractContentText(
        content.text ?? content.content ?? content.parts ?? content.citationsContent ?? content.guardContent,
      )
    : "";
}

function extractToolResultText(part: Attributes): string {
  const result = part.response ?? part.result ?? part.output ?? part.content ?? "";
  // The AI SDK wraps a result as `{type, value}`.
  const value = isRecord(result) && "type" in result ? (result.value ?? result) : result;
  return typeof value === "string" ? value : JSON.stringify(value);
}

function readMessage(item: AttributeValue): ChatMessage[] {
  if (Array.isArray(item)) {
    const role = item.length === 2 ? parseRole(item[0]) : undefined;
    return role ? [{ role, text: extractContentText(item[1]) }] : item.flatMap(readMessage);
  }
  if (!isRecord(item)) return [];
  // LangChain encodes the role in the class name, and nests the fields under `kwargs` or `data`.
  const fields = "role" in item ? item : ([item.kwargs, item.data, item.message].find(isRecord) ?? item);
  const className = Array.isArray(item.id) ? item.id.at(-1) : undefined;
  const role = parseRole(fields.role) ?? parseRole(fields.speaker) ?? parseRole(className) ?? parseRole(item.type);
  if (!role || item.type === "function_call") return [];
  const content = findFirstValue(
    fields,
    ["parts", "content", "contents", "blocks", "text", "output"],
    (value) => value ?? undefined,
  );
  const results = [content]
    .flat()
    .filter(isRecord)
    .map((part) =>
      TOOL_RESULT_TYPE.test(toNonBlankString(part.type) ?? "")
        ? part
        : findFirstValue(part, TOOL_RESULT_FIELDS, parseRecord),
    )
    .filter(isRecord);
  const text = extractContentText(content);
  return [
    ...results.map((part): ChatMessage => ({ role: "tool", text: extractToolResultText(part) })),
    ...(text || !results.length ? [{ role, text }] : []),
  ];
}

/** Reads a list of chat messages in any of the shapes that providers and frameworks use. */
export function parseMessages(value: AttributeValue | undefined): ChatMessage[] | undefined {
  const list = parseNestedValue(value);
  const messages = list === undefined ? [] : readMessage(list);
  return messages.length ? messages : undefined;
}

export function findLastMessageText(
  messages: ChatMessage[] | undefined,
  role: ChatMessage["role"],
): string | undefined {
  return messages?.findLast((message) => message.role === role && message.text)?.text;
}
