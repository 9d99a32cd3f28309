import { findLastMessageText, parseMessages } from "@/lib/assembly/conventions/messages";
import { findFirstValue, isRecord, toNonBlankString } from "@/lib/assembly/conventions/values";
import type { AttributeValue } from "@/lib/ingest/otlp/span";
import type { Answer, ChatMessage, Passage } from "../answer";
import { listModelCalls, type AnswerExchange } from "./find-exchange";
import { removePassages } from "./match-prompt";
import { extractStepQuestion } from "./step-texts";
import type { Step } from "../tree/steps";

const HISTORY_KEYS = ["history", "chat_history", "chatHistory", "messages"];

/** A user message is often a template around the chunks and the question. */
function extractFromTemplate(message: string, query: string | undefined, passages: Passage[]): string {
  const remainingText = removePassages(message, passages);
  const labelledQuestion = [
    ...remainingText.matchAll(
      /^[ \t]*(?:user |customer |follow.up )?(?:question|query|input|frage|pregunta)[ \t]*:\s*(.+)/gim,
    ),
  ].at(-1)?.[1];
  const taggedQuestion = /<(question|query)>\s*([^]*?)\s*<\/\1>/.exec(remainingText)?.[2];
  if (taggedQuestion) return taggedQuestion;
  if (labelledQuestion && remainingText.length > labelledQuestion.length + 40) return labelledQuestion.trim();
  if (remainingText === message) return message;
  return query && remainingText.includes(query)
    ? query
    : (
        labelledQuestion ??
        remainingText.split("\n").findLast((line) => /[?？]\s*$/.test(line)) ??
        remainingText
      ).trim();
}

/**
 * For an input with unknown keys: the string that was forwarded to a model or a search. Prefers one that ends in a
 * question mark, then the longest.
 */
function findForwardedInput({ input }: Step, steps: Step[]): string | undefined {
  const collectStrings = (value: AttributeValue | undefined, depth: number): string[] =>
    typeof value === "string"
      ? [value]
      : typeof value === "object" && value && depth
        ? Object.values(value).flatMap((inner) => collectStrings(inner, depth - 1))
        : [];
  const downstreamInputs = steps.flatMap(
    (step) =>
      ((step.operation === "model" || step.operation === "retrieve") && (step.query ?? extractStepQuestion(step))) ||
      [],
  );
  const candidates = collectStrings(input, 3).filter(
    (text) => /[\s?\u2e80-\uffff]/.test(text) && downstreamInputs.some((other) => other.includes(text)),
  );
  return candidates.find((text) => /[?？]$/.test(text)) ?? candidates.sort((a, b) => b.length - a.length)[0];
}

function listEarlierTurns(messages: ChatMessage[], question: string | undefined): ChatMessage[] {
  const turns = messages.filter(({ role, text }) => (role === "user" || role === "assistant") && text);
  const questionIndex = turns.findLastIndex(
    ({ role, text }) => role === "user" && question !== undefined && text.includes(question),
  );
  const earlier = questionIndex >= 0 ? turns.slice(0, questionIndex) : turns;
  // A user message with no reply is part of this turn, such as the context sent by itself.
  return earlier.slice(0, earlier.findLastIndex(({ role }) => role === "assistant") + 1);
}

export function findQuestion(
  steps: Step[],
  { call, enclosingSteps }: AnswerExchange,
  passages: Passage[],
  searches: Step[],
): Pick<Answer, "question" | "query" | "history"> & { isInferred: boolean } {
  const search = steps.find((step) => searches.includes(step) && (step.query ?? extractStepQuestion(step)));
  const query = search && (search.query ?? extractStepQuestion(search));
  const configuredStep = steps.find((step) => step.named?.question);
  // Skips wrappers of the answering call, whose input only repeats the call's messages.
  const inputSteps = enclosingSteps.filter((step) => step.input !== undefined && !step.messages);
  const inputQuestion = [...(configuredStep ? [configuredStep] : []), ...inputSteps]
    .map((step) => extractStepQuestion(step) ?? findForwardedInput(step, steps))
    .find(Boolean);
  const rawQuestion =
    inputQuestion ?? [...enclosingSteps, ...(call ? [call] : [])].map(extractStepQuestion).find(Boolean);
  const isTemplate =
    rawQuestion !== undefined &&
    (rawQuestion === findLastMessageText(call?.messages, "user") || !call?.messages) &&
    !enclosingSteps.some((step) => step.input === rawQuestion);
  const templateVariable = findFirstValue(call?.variables ?? {}, ["question", "query", "query_str"], toNonBlankString);
  const unwrapTemplate = (message: string): string =>
    templateVariable && message.includes(templateVariable)
      ? templateVariable
      : extractFromTemplate(message, query, passages);
  let question = (isTemplate ? unwrapTemplate(rawQuestion) : rawQuestion) ?? templateVariable ?? query;
  // With no enclosing step, the first call has the user's original question, and the last may have only a rewrite.
  const calls = listModelCalls(steps);
  const [firstCall] = calls;
  const originalMessage =
    !inputQuestion && firstCall && firstCall !== call ? findLastMessageText(firstCall.messages, "user") : undefined;
  const isInRawQuestion = (text: string | undefined): boolean => Boolean(text && rawQuestion?.includes(text.trim()));
  if (
    originalMessage &&
    (isInRawQuestion(originalMessage) ||
      calls.some(
        (other) =>
          other !== call &&
          extractStepQuestion(other) === originalMessage &&
          /\s/.test(other.reply ?? "") &&
          isInRawQuestion(other.reply),
      ))
  )
    question = extractFromTemplate(originalMessage, undefined, passages);

  const input = enclosingSteps.map((step) => step.input).find(isRecord);
  const inputHistory = input && findFirstValue(input, HISTORY_KEYS, parseMessages);
  const history = listEarlierTurns(call?.messages ?? [], question);
  return {
    question: question ?? null,
    isInferred: question !== undefined && question !== templateVariable && question !== rawQuestion,
    query: query !== undefined && query !== question ? query : null,
    history: history.length ? history : listEarlierTurns(inputHistory ?? [], question),
  };
}
