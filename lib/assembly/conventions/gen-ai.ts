import type { ChatMessage } from "@/lib/assembly/answer";
import type { Attributes, Span, AttributeValue } from "@/lib/ingest/otlp/span";
import { listEventMessages, readEventBody, readEventMessages } from "./gen-ai-events";
import { readServerToolCalls, readToolResult } from "./gen-ai-tools";
import { extractContentText, findLastMessageText, parseMessages, parseRole } from "./messages";
import { parseRetrieverOutput } from "./passages";
import { parseOperation, type ConventionReader } from "./normalized-span";
import {
  findFirstValue,
  readFlattenedList,
  findNestedValue,
  toFiniteNumber,
  parseNestedValue,
  parseRecord,
  toNonBlankString,
  selectByPrefix,
} from "./values";

/** Some libraries send plain text where the specification has messages. */
function parseMessagesOrText(value: AttributeValue | undefined, role: ChatMessage["role"]): ChatMessage[] | undefined {
  const messages = parseMessages(value);
  const text = messages
    ? ""
    : typeof value === "string" && !/^\s*\[/.test(value)
      ? toNonBlankString(value)
      : extractContentText(parseNestedValue(value));
  return messages ?? (text ? [{ role, text }] : undefined);
}

/** The older form, `gen_ai.prompt.N.content`. */
function readFlattenedMessages(
  attributes: Attributes,
  key: string,
  role: ChatMessage["role"],
): ChatMessage[] | undefined {
  const list = readFlattenedList(attributes, key).map((item) => {
    const parts = parseNestedValue(item.content);
    return {
      role: parseRole(item.role) ?? role,
      text: (Array.isArray(parts) && extractContentText(parts)) || (toNonBlankString(item.content) ?? ""),
    };
  });
  return list.length ? list : undefined;
}

/** The finish reason of the last generation, which is the one read as the reply. */
function readFinishReason(
  attributes: Attributes,
  outputMessages: AttributeValue | undefined,
  events: Span["events"],
): string | undefined {
  const readLast = (value: AttributeValue | undefined): AttributeValue | undefined =>
    [parseNestedValue(value)].flat().at(-1);
  const choice = events.findLast(({ name }) => name === "gen_ai.choice");
  return (
    findFirstValue(attributes, ["gen_ai.response.finish_reasons", "gen_ai.completion.0.finish_reason"], (value) =>
      toNonBlankString(readLast(value)),
    ) ??
    toNonBlankString(parseRecord(readLast(outputMessages))?.finish_reason) ??
    toNonBlankString(parseRecord(choice && readEventBody(choice))?.finish_reason)
  );
}

/** The attributes that hold evidence, each of which has a `*_ref` counterpart for content in external storage. */
const CONTENT_KEYS = [
  "gen_ai.system_instructions",
  "gen_ai.input.messages",
  "gen_ai.output.messages",
  "gen_ai.tool.call.result",
  "gen_ai.retrieval.documents",
];

/** The OpenTelemetry GenAI conventions, old and new, as OpenLIT and many others also send them. */
export const readGenAiSpan: ConventionReader = ({ attributes: spanAttributes, events, name: spanName }) => {
  const detailEvents = events.filter(({ name }) => /^gen_ai\.(?:client\.inference|content)\./.test(name));
  const attributes = detailEvents.length
    ? (Object.assign({}, ...detailEvents.map((event) => event.attributes), spanAttributes) as Attributes)
    : spanAttributes;
  const operationName = toNonBlankString(attributes["gen_ai.operation.name"]);
  const model = findFirstValue(attributes, ["gen_ai.response.model", "gen_ai.request.model"], toNonBlankString);
  if (operationName === undefined && model === undefined && !("gen_ai.prompt.0.content" in attributes))
    return undefined;

  const operation =
    operationName === undefined
      ? /embed/i.test(`${spanName} ${model}`)
        ? "embed"
        : "model"
      : parseOperation(operationName);
  const rawInputMessages = parseNestedValue(attributes["gen_ai.input.messages"]);
  const inputEvents = listEventMessages(events, /^gen_ai\.\w+\.message$/);
  const outputEvents = listEventMessages(events, /^gen_ai\.choice$/);
  const inputMessages =
    parseMessages(rawInputMessages) ??
    findFirstValue(attributes, ["gen_ai.input.messages", "gen_ai.content.prompt"], (value) =>
      parseMessagesOrText(value, "user"),
    ) ??
    readFlattenedMessages(attributes, "gen_ai.prompt", "user") ??
    readEventMessages(inputEvents);
  const systemMessages = parseMessagesOrText(attributes["gen_ai.system_instructions"], "system") ?? [];
  const outputMessages = parseNestedValue(attributes["gen_ai.output.messages"]);
  const replies =
    parseMessagesOrText(attributes["gen_ai.output.messages"], "assistant") ??
    readFlattenedMessages(attributes, "gen_ai.completion", "assistant") ??
    readEventMessages(outputEvents);
  // Strands records a tool's arguments and result as the messages of the tool's span.
  const isTool = operation === "tool";
  const toolInput = isTool
    ? (findNestedValue(rawInputMessages, ["arguments"], parseNestedValue) ?? parseNestedValue(inputEvents[0]?.content))
    : undefined;
  const toolOutput = isTool
    ? (findNestedValue(outputMessages, ["response"], parseNestedValue) ?? parseNestedValue(outputEvents[0]?.content))
    : undefined;
  const reply = isTool ? undefined : findLastMessageText(replies, "assistant");
  const documents = parseNestedValue(attributes["gen_ai.retrieval.documents"]);
  return {
    operation,
    name: findFirstValue(attributes, ["gen_ai.tool.name", "gen_ai.agent.name"], toNonBlankString),
    input:
      findFirstValue(
        attributes,
        ["gen_ai.tool.call.arguments", "gen_ai.workflow.input", "gen_ai.prompt"],
        parseNestedValue,
      ) ?? toolInput,
    output:
      readToolResult(attributes["gen_ai.tool.call.result"]) ??
      findFirstValue(attributes, ["gen_ai.workflow.output", "gen_ai.completion"], parseNestedValue) ??
      toolOutput ??
      documents,
    messages: inputMessages && [
      ...systemMessages.filter(({ text }) => !inputMessages.some((turn) => turn.text === text)),
      ...inputMessages,
    ],
    reply,
    rawMessages: rawInputMessages ?? (inputEvents.length > 0 ? inputEvents : undefined),
    rawReply: outputMessages ?? (outputEvents.length > 0 ? outputEvents : undefined),
    toolArguments: reply
      ? undefined
      : (findNestedValue(outputMessages, ["arguments"], parseNestedValue) ??
        findNestedValue(outputEvents, ["arguments", "input"], parseRecord) ??
        parseNestedValue(attributes["gen_ai.completion.0.tool_calls.0.arguments"])),
    model,
    finishReason: readFinishReason(attributes, outputMessages, events),
    inputTokens: findFirstValue(
      attributes,
      ["gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"],
      toFiniteNumber,
    ),
    outputTokens: findFirstValue(
      attributes,
      ["gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"],
      toFiniteNumber,
    ),
    query: toNonBlankString(attributes["gen_ai.retrieval.query.text"]),
    documents: parseRetrieverOutput(documents),
    serverToolCalls: readServerToolCalls(outputMessages),
    variables:
      parseRecord(attributes["gen_ai.prompt.variables"]) ?? selectByPrefix(attributes, "gen_ai.prompt.variable."),
    externalContent: CONTENT_KEYS.filter((key) => `${key}_ref` in attributes && !(key in attributes)),
  };
};
