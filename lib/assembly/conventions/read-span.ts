import type { Span } from "@/lib/ingest/otlp/span";
import { readBillingAttributes } from "./billing";
import { readGenAiSpan } from "./gen-ai";
import { readGoogleAdkSpan } from "./google-adk";
import { readHaystackSpan } from "./haystack";
import { readLangfuseSpan } from "./langfuse";
import { readLangSmithSpan } from "./langsmith";
import { readLiteLlmSpan } from "./litellm";
import { readLlamaIndexSpan } from "./llamaindex";
import { readMastraSpan } from "./mastra";
import { readMlflowSpan } from "./mlflow";
import { readOpenInferenceSpan } from "./openinference";
import { parseRetrieverOutput } from "./passages";
import { readConfiguredSpan, readPlainSpan } from "./plain";
import { fillModelCallFields } from "./provider";
import { readPydanticAiSpan } from "./pydantic-ai";
import type { ConventionReader, NormalizedSpan } from "./normalized-span";
import { readSpringAiSpan } from "./spring-ai";
import { readTraceloopSpan } from "./traceloop";
import { readVercelSpan } from "./vercel";

/**
 * One span can mix conventions. The first that defines a field takes precedence, so vendors precede the GenAI standard.
 */
const CONVENTIONS: ConventionReader[] = [
  readConfiguredSpan,
  readLlamaIndexSpan,
  readOpenInferenceSpan,
  readLangSmithSpan,
  readMlflowSpan,
  readHaystackSpan,
  readVercelSpan,
  readLangfuseSpan,
  readTraceloopSpan,
  readMastraSpan,
  readPydanticAiSpan,
  readLiteLlmSpan,
  readGoogleAdkSpan,
  readSpringAiSpan,
  readGenAiSpan,
  readBillingAttributes,
];

/** Sets the fields of `normalized`, which must all be undefined. */
export function readSpan(span: Span, normalized: NormalizedSpan): void {
  const mergeFields = (fields: NormalizedSpan | undefined): void => {
    for (const key in fields) {
      const value = fields[key as keyof NormalizedSpan];
      if (value !== undefined) (normalized as Record<string, unknown>)[key] ??= value;
    }
  };
  for (const convention of CONVENTIONS) mergeFields(convention(span));
  if (normalized.operation === undefined && normalized.input === undefined) mergeFields(readPlainSpan(span));
  if (normalized.input !== undefined || normalized.output !== undefined) normalized.operation ??= "chain";
  if (normalized.operation === "model") fillModelCallFields(normalized);
  if (normalized.operation === "retrieve") normalized.documents ??= parseRetrieverOutput(normalized.output);
}
