import type { ChatMessage, Passage } from "@/lib/assembly/answer";
import type { Attributes, Span, AttributeValue } from "@/lib/ingest/otlp/span";

/** The kind of work in a span. `chain` is any other application step. */
export type SpanOperation = "model" | "retrieve" | "rerank" | "tool" | "embed" | "evaluate" | "prompt" | "chain";

/** Maps each library's span kinds to operations. */
const KIND_OPERATIONS: [RegExp, SpanOperation][] = [
  [/^(?:llm|chat|chat_model|generation|generate_content|(?:chat|text)[._](?:streaming_)?completions?)$/i, "model"],
  [/^(?:retriever|retrieval|vector_db_retrieve)$/i, "retrieve"],
  [/^rerank(?:er)?$/i, "rerank"],
  [/^(?:execute_)?tool$/i, "tool"],
  [/^embeddings?$/i, "embed"],
  [/^(?:evaluator|guardrail)$/i, "evaluate"],
  [/^prompt$/i, "prompt"],
];

export function parseOperation(kind: string | undefined): SpanOperation | undefined {
  return kind === undefined ? undefined : (KIND_OPERATIONS.find(([pattern]) => pattern.test(kind))?.[1] ?? "chain");
}

/** A tool that the provider ran during a model call, such as a file search. It has no span of its own. */
export interface ServerToolCall {
  name: string;
  input: Attributes | undefined;
  output: Attributes | undefined;
}

/** The fields that a convention reader extracts from a span. A field that was not recorded is undefined. */
export interface NormalizedSpan {
  operation?: SpanOperation;
  /** The step's name, if it differs from the span's. */
  name?: string;
  /** With JSON parsed. */
  input?: AttributeValue;
  output?: AttributeValue;

  messages?: ChatMessage[];
  reply?: string;
  /** The messages and the reply with all their content blocks, where `input` and `output` do not hold them. */
  rawMessages?: AttributeValue;
  rawReply?: AttributeValue;
  /** The arguments of the first tool call of a model that returned no text. Structured output often takes this form. */
  toolArguments?: AttributeValue;
  serverToolCalls?: ServerToolCall[];
  /** The values that filled the prompt's template. */
  variables?: Attributes;
  /** The content attributes for which the span has only a `*_ref` URI. */
  externalContent?: string[];
  model?: string;
  finishReason?: string;
  inputTokens?: number;
  outputTokens?: number;
  /** The part of `inputTokens` that was read from the provider's cache. */
  cachedTokens?: number;
  /** In US dollars. */
  cost?: number;

  query?: string;
  /** What a retriever or reranker returned. */
  documents?: Passage[];
  /** A reranker's input documents. */
  candidates?: Passage[];
  /** The library's free-form metadata. */
  labels?: Attributes;
  /** Whether the project's `attributes` setting maps `input` to the question, and `output` to the answer. */
  named?: { question: boolean; answer: boolean };
}

/** Every field, so that all normalized spans have one object shape, for which V8 compiles faster property accesses. */
export const EMPTY_SPAN_FIELDS: Record<keyof NormalizedSpan, undefined> = {
  operation: undefined,
  name: undefined,
  input: undefined,
  output: undefined,
  messages: undefined,
  reply: undefined,
  rawMessages: undefined,
  rawReply: undefined,
  toolArguments: undefined,
  serverToolCalls: undefined,
  variables: undefined,
  externalContent: undefined,
  model: undefined,
  finishReason: undefined,
  inputTokens: undefined,
  outputTokens: undefined,
  cachedTokens: undefined,
  cost: undefined,
  query: undefined,
  documents: undefined,
  candidates: undefined,
  labels: undefined,
  named: undefined,
};

/** Returns undefined for a span with none of the convention's attributes. */
export type ConventionReader = (span: Span) => NormalizedSpan | undefined;
