import { SpanStatusCode, trace, type Attributes, type Span } from "@opentelemetry/api";

const SPAN_KINDS = {
  route: "CHAIN",
  rewrite: "CHAIN",
  retrieve: "RETRIEVER",
  grade: "CHAIN",
  rerank: "RERANKER",
  tool: "TOOL",
  generate: "LLM",
  reflect: "EVALUATOR",
};
export type StageKind = keyof typeof SPAN_KINDS;

export type Chunk = string | { id?: string | number; text: string; score?: number; metadata?: object };

export interface Message {
  role: string;
  content: unknown;
}

export interface Labels {
  route?: string;
  promptVersion?: string;
  userId?: string;
  sessionId?: string;
  metadata?: object;
}

export interface AnswerRecorder {
  /** Send it to the client, which needs it for feedback. */
  traceId: string;
  /** Distinguishes this answer from others in its trace, for feedback. */
  spanId: string;
  label(labels: Labels): void;
  /** Records the text shown to the user. Needed only if `work` does not return it. */
  output(text: string): void;
}

export interface StageRecorder {
  /** Records the output chunks of a retrieve, grade or rerank stage, best first. */
  chunks(chunks: readonly Chunk[]): void;
  /** Records the stage's output. Needed only if `work` does not return it as a string. */
  output(value: unknown): void;
  model(name: string, tokens?: { input: number; output: number }): void;
}

/** Returns undefined for a value that cannot be serialized, because tracing must not throw in the application. */
function stringifySafely(value: unknown): string | undefined {
  try {
    return JSON.stringify(value, (_, inner: unknown) => (typeof inner === "bigint" ? String(inner) : inner));
  } catch {
    return undefined;
  }
}

function buildPayloadAttributes(direction: "input" | "output", value: unknown): Attributes {
  const isText = typeof value === "string";
  return {
    [`${direction}.value`]: isText ? value : stringifySafely(value),
    [`${direction}.mime_type`]: isText ? "text/plain" : "application/json",
  };
}

let lastTimestampMs = 0;

/** A strictly increasing time in milliseconds, so that stages within the same millisecond keep their order. */
function getNextTimestamp(): number {
  return (lastTimestampMs = Math.max(lastTimestampMs + 0.001, Date.now()));
}

function runInSpan<T>(
  name: string,
  attributes: Attributes,
  work: (span: Span, output: (value: unknown) => void) => T | Promise<T>,
): Promise<T> {
  return trace
    .getTracer("ragcause")
    .startActiveSpan(name, { attributes, startTime: getNextTimestamp() }, async (span) => {
      let outputValue: unknown;
      try {
        const result = await work(span, (value) => (outputValue = value));
        if (typeof result === "string") outputValue ??= result;
        return result;
      } catch (error) {
        span.recordException(error instanceof Error ? error : String(error));
        span.setStatus({ code: SpanStatusCode.ERROR });
        throw error;
      } finally {
        if (outputValue !== undefined) span.setAttributes(buildPayloadAttributes("output", outputValue));
        span.end(getNextTimestamp());
      }
    });
}

/** Wraps all the work on one question. Text that `work` returns is the answer. */
export function traceAnswer<T>(question: string, work: (answer: AnswerRecorder) => T | Promise<T>): Promise<T> {
  return runInSpan(
    "answer",
    { "openinference.span.kind": "CHAIN", ...buildPayloadAttributes("input", question) },
    (span, output) =>
      work({
        traceId: span.spanContext().traceId,
        spanId: span.spanContext().spanId,
        output,
        label: ({ route, promptVersion, userId, sessionId, metadata }) =>
          void span.setAttributes({
            route,
            "llm.prompt_template.version": promptVersion,
            "user.id": userId,
            "session.id": sessionId,
            "ragcause.metadata": stringifySafely(metadata),
          }),
      }),
  );
}

/** Wraps one stage. The input of `generate` is the prompt: its messages, or one text. */
export function stage<Kind extends StageKind, T>(
  kind: Kind,
  input: Kind extends "generate" ? string | readonly Message[] : unknown,
  work: (stage: StageRecorder) => T | Promise<T>,
): Promise<T> {
  const inputAttributes: Attributes =
    kind === "generate"
      ? {
          "llm.input_messages": stringifySafely(typeof input === "string" ? [{ role: "user", content: input }] : input),
        }
      : buildPayloadAttributes("input", input);
  return runInSpan(kind, { "openinference.span.kind": SPAN_KINDS[kind], ...inputAttributes }, (span, output) =>
    work({
      output,
      // Uses one attribute, because a flattened list could exceed the SDK's limit of 128 attributes.
      chunks: (chunks) =>
        output({
          documents: chunks.map((chunk) =>
            typeof chunk === "string"
              ? { text: chunk }
              : { id: chunk.id, text: chunk.text, score: chunk.score, metadata: chunk.metadata },
          ),
        }),
      model: (name, tokens) =>
        void span.setAttributes({
          "llm.model_name": name,
          "llm.token_count.prompt": tokens?.input,
          "llm.token_count.completion": tokens?.output,
        }),
    }),
  );
}
