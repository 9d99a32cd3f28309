import { SpanStatusCode, trace, type Attributes, type Context, type Span, type Tracer } from "@opentelemetry/api";
import { resourceFromAttributes, type Resource } from "@opentelemetry/resources";
import type { AssistantMessage } from "./model";
import type { SearchHit } from "./retriever";

type OpenInferenceSpanKind = "CHAIN" | "AGENT" | "RETRIEVER" | "RERANKER" | "EVALUATOR" | "LLM";

/**
 * The tracer and parent context for new spans. It is passed explicitly, so that no global provider or context manager
 * is needed.
 */
export interface TracingScope {
  tracer: Tracer;
  parent: Context;
  /** Milliseconds since the epoch. */
  now: () => number;
}

/** ragcause reads these as the project, the release and the environment. */
export function describeService(name: string, version: string, environment: string): Resource {
  return resourceFromAttributes({
    "service.name": name,
    "service.version": version,
    "deployment.environment.name": environment,
  });
}

/** Runs one stage inside an OpenInference span. A result that is text becomes the span's output. */
export async function traceStage<T>(
  scope: TracingScope,
  { name, kind, input }: { name: string; kind: OpenInferenceSpanKind; input?: string },
  run: (span: Span, childScope: TracingScope) => T | Promise<T>,
): Promise<T> {
  const attributes = { "openinference.span.kind": kind, "input.value": input };
  const span = scope.tracer.startSpan(name, { attributes, startTime: scope.now() }, scope.parent);
  try {
    const result = await run(span, { ...scope, parent: trace.setSpan(scope.parent, span) });
    if (typeof result === "string") span.setAttribute("output.value", result);
    return result;
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    span.recordException({ name: error.name, message: error.message }, scope.now());
    span.setStatus({ code: SpanStatusCode.ERROR, message: error.message });
    throw error;
  } finally {
    span.end(scope.now());
  }
}

/** OpenInference encodes a list as one attribute for each field of each item. */
function flattenAttributes(prefix: string, item: string, list: Attributes[]): Attributes {
  return Object.fromEntries(
    list.flatMap((fields, index) =>
      Object.entries(fields).map(([key, value]) => [`${prefix}.${index}.${item}.${key}`, value]),
    ),
  );
}

export function buildDocumentAttributes(prefix: string, hits: SearchHit[]): Attributes {
  const documents = hits.map(({ id, text, score, title, source, updated }) => ({
    id,
    content: text,
    score,
    metadata: JSON.stringify({ title, source, updated }),
  }));
  return flattenAttributes(prefix, "document", documents);
}

export function buildMessageAttributes(prefix: string, messages: AssistantMessage[]): Attributes {
  return flattenAttributes(
    prefix,
    "message",
    messages.map(({ role, content }) => ({ role, content })),
  );
}
