import type { Answer, Chunk, ChatMessage } from "@/lib/assembly/answer";
import { splitSentences } from "@/lib/diagnosis/text/sentences";
import type { Range } from "@/lib/shared/text/range";
import type { RuleOrigin } from "../diagnoser";
import { getEdition, compareNumberLists } from "../edition";
import { measureLength } from "../instructions/length";
import { describeWithdrawal } from "../rules/withdrawn-chunk";
import { getInstructions, listSources } from "../sources";
import { getDiagnosedText, splitAnswer } from "../split-answer";

export interface LlmSource {
  /** A chunk's number on the answer page. Tool results follow the chunks. */
  id: number;
  documentId?: string;
  tool?: string;
  metadata?: Record<string, unknown>;
  /** What its dates or status meant when the answer was given. The date itself would change the request every day. */
  warning?: string;
  text: string;
}

/** A text that can hold a rule for the answer. Its id is unique among the prompt's sentences and the turns. */
export interface Directive {
  id: number;
  origin: RuleOrigin;
  text: string;
}

/** All that the LLM's prediction depends on. */
export interface LlmInput {
  /** The team's rules, then every sentence of the system prompt. */
  rules: Directive[];
  /** The latest turns. The last one is the question. */
  turns: (Directive & Pick<ChatMessage, "role">)[];
  /** One for each item of `listSources(answer)`. */
  sources: LlmSource[];
  /** `spans` has offsets in it. */
  answer: string;
  spans: Range[];
}

/** A longer answer has several sentences in a span, which bounds the size of the reply. */
const MAX_SPAN_COUNT = 60;
const MAX_HISTORY_LENGTH = 12_000;
const MAX_METADATA_VALUE_LENGTH = 300;
/** A list number would be confused with the id. */
const LIST_MARKER = /^(?:[-*•]|\d{1,2}[.)])\s+/;

function describeValidity(chunk: Chunk, answer: Answer): string | undefined {
  const withdrawal = describeWithdrawal(chunk, answer);
  if (withdrawal) return `A document ${withdrawal}`;
  const day = new Date(answer.startedAt / 1000);
  const isFuture =
    compareNumberLists(getEdition(chunk).date, [day.getUTCFullYear(), day.getUTCMonth() + 1, day.getUTCDate()]) > 0;
  return isFuture ? "Its date was still in the future" : undefined;
}

function buildSources(answer: Answer): LlmSource[] {
  return listSources(answer).map(({ text, chunk: chunkIndex, toolName }, index) => {
    if (chunkIndex === null) return { id: answer.chunks.length + index + 1, tool: toolName, text };
    const chunk = answer.chunks[chunkIndex]!;
    const fields = Object.entries(chunk.metadata).filter(
      ([, value]) => JSON.stringify(value).length <= MAX_METADATA_VALUE_LENGTH,
    );
    return {
      id: chunkIndex + 1,
      documentId: chunk.id,
      metadata: fields.length > 0 ? Object.fromEntries(fields) : undefined,
      warning: describeValidity(chunk, answer),
      text,
    };
  });
}

function selectRecentTurns(history: ChatMessage[]): ChatMessage[] {
  const turns: ChatMessage[] = [];
  let remainingLength = MAX_HISTORY_LENGTH;
  for (const { role, text } of history.toReversed()) {
    if (remainingLength <= 0) break;
    turns.unshift({ role, text: text.slice(0, remainingLength).toWellFormed() });
    remainingLength -= text.length;
  }
  return turns;
}

function listSpans(text: string): Range[] {
  const spans = splitAnswer(text);
  const groupSize = Math.ceil(spans.length / MAX_SPAN_COUNT);
  const groups = Map.groupBy(spans, (_, index) => Math.floor(index / groupSize));
  return Array.from(groups.values(), (group) => ({ start: group[0]!.start, end: group.at(-1)!.end }));
}

export function buildLlmInput(answer: Answer): LlmInput {
  const instructions = getInstructions(answer);
  const rules = [
    ...(answer.teamRules ?? []).map((text) => ({ origin: "team" as const, text })),
    ...splitSentences(instructions)
      .map(({ start, end }) => ({
        origin: "prompt" as const,
        text: instructions.slice(start, end).replace(LIST_MARKER, ""),
      }))
      .filter(({ text }) => /[\p{L}\p{N}]/u.test(text)),
  ];
  const turns = [...selectRecentTurns(answer.history), { role: "user" as const, text: answer.question ?? "" }];
  const text = getDiagnosedText(answer);
  return {
    rules: rules.map((rule, index) => ({ id: index + 1, ...rule })),
    turns: turns.map((turn, index) => ({ id: rules.length + index + 1, origin: "question", ...turn })),
    sources: buildSources(answer),
    answer: text,
    spans: listSpans(text),
  };
}

export function formatTurns({ turns }: LlmInput): object[] {
  return turns.map(({ id, role, text }) => ({ id, role, text }));
}

/** The data of the request for a diagnosis. The prompt comes first, so that a provider can cache it across answers. */
export function formatLlmInput(input: LlmInput, sources: LlmSource[]): object {
  const { rules, answer, spans } = input;
  return {
    prompt: rules.map(({ id, text }) => ({ id, text })),
    conversation: formatTurns(input),
    sources,
    answer: answer.trim(),
    answerLength: measureLength(answer.trim()),
    spans: spans.map(({ start, end }, index) => ({ id: index + 1, text: answer.slice(start, end) })),
  };
}
