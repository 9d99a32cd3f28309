import type { ChatMessage } from "@/lib/assembly/answer";
import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { extractContentText, hasCitations, findLastMessageText, parseMessages } from "./messages";
import type { NormalizedSpan } from "./normalized-span";
import {
  findFirstValue,
  isRecord,
  findNestedValue,
  toFiniteNumber,
  parseNestedValue,
  parseRecord,
  toNonBlankString,
} from "./values";

const SYSTEM_KEYS = ["system", "instructions", "system_instruction", "systemInstruction", "system_prompt"];
const MESSAGE_KEYS = ["messages", "contents", "input", "prompt", "prompts", "kwargs", "args"];
const REPLY_KEYS = [
  "choices",
  "candidates",
  "generations",
  "replies",
  "output",
  "message",
  "content",
  "text",
  "response",
];
const FINISH_REASON_KEYS = ["finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason"];
const RESPONSE_KEYS = [...REPLY_KEYS, "role", "usage", "model", "kwargs", "data", "tool_calls", "toolCalls", "error"];

/** The messages of a request to any provider. */
function extractRequestMessages(rawRequest: AttributeValue | undefined, depth = 0): ChatMessage[] | undefined {
  const request = parseNestedValue(rawRequest);
  const messages = parseMessages(request);
  if (messages || depth > 3) return messages;
  if (!isRecord(request)) {
    const text = extractContentText(request);
    return text ? [{ role: "user", text }] : undefined;
  }
  const turns = findFirstValue(request, MESSAGE_KEYS, (inner) => extractRequestMessages(inner, depth + 1));
  const system = findFirstValue(
    { ...parseRecord(request.config), ...request },
    SYSTEM_KEYS,
    (inner) => extractContentText(inner) || undefined,
  );
  return turns && system ? [{ role: "system", text: system }, ...turns] : turns;
}

function extractReply(response: AttributeValue | undefined, depth = 0): string | undefined {
  if (typeof response !== "object" || response === null || depth > 5) return toNonBlankString(response);
  const messages = parseMessages(response);
  if (messages) return findLastMessageText(messages, "assistant");
  if (isRecord(response)) return findFirstValue(response, REPLY_KEYS, (inner) => extractReply(inner, depth + 1));
  return extractContentText(response) || extractReply(response[0], depth + 1);
}

export function extractTokenUsage(
  value: AttributeValue | undefined,
): Pick<NormalizedSpan, "inputTokens" | "outputTokens"> {
  return {
    inputTokens: findNestedValue(
      value,
      ["input_tokens", "prompt_tokens", "inputTokens", "promptTokens", "prompt_token_count", "input"],
      toFiniteNumber,
    ),
    outputTokens: findNestedValue(
      value,
      ["output_tokens", "completion_tokens", "outputTokens", "completionTokens", "candidates_token_count", "output"],
      toFiniteNumber,
    ),
  };
}

const asRecord = (value: AttributeValue): Attributes | undefined => (isRecord(value) ? value : undefined);

/**
 * Fills the undefined fields of `call` from the provider's raw request and response, which many libraries record
 * unchanged.
 */
export function fillModelCallFields(call: NormalizedSpan): void {
  const { input, output } = call;
  call.messages ??= extractRequestMessages(input);
  if (output === undefined) return void (call.model ??= findNestedValue(input, ["model"], toNonBlankString));
  // An object with none of `RESPONSE_KEYS` is the reply itself, which the library parsed from JSON.
  const isResponse = !isRecord(output) || RESPONSE_KEYS.some((key) => key in output);
  call.reply ??= isResponse ? extractReply(output) : JSON.stringify(output);
  // Some instrumentations flatten a cited reply to one of its blocks, or add line breaks between them.
  if (
    findNestedValue(
      output,
      ["content"],
      (blocks) => (Array.isArray(blocks) && blocks.some(hasCitations)) || undefined,
      3,
    )
  )
    call.reply = extractReply(output) ?? call.reply;
  if (call.reply === undefined)
    call.toolArguments ??= findNestedValue(output, ["arguments", "args", "input"], (value) =>
      asRecord(parseNestedValue(value) ?? null),
    );
  call.model ??=
    findNestedValue(output, ["model", "model_name"], toNonBlankString) ??
    findNestedValue(input, ["model"], toNonBlankString);
  call.finishReason ??=
    findNestedValue(output, FINISH_REASON_KEYS, toNonBlankString) ??
    toNonBlankString(findNestedValue(output, ["incomplete_details"], asRecord, 2)?.reason);
  if (call.inputTokens === undefined)
    Object.assign(call, extractTokenUsage(findNestedValue(output, ["usage", "usage_metadata"], asRecord)));
}
