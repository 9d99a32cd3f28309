import { hash } from "node:crypto";
import * as z from "zod";
import { spanIdSchema, traceIdSchema } from "@/lib/ingest/otlp/ids";
import { createSessionKey, createPlaceholderTraceId } from "@/lib/ingest/otlp/placeholder-ids";
import { createJsonResponse } from "@/lib/ingest/otlp/responses";
import { createUserTextSchema } from "@/lib/shared/text/user-text";
import { parseAnnotatorKind, type Score } from "./score";
import type { ParsedScoreRequest } from "./score-batch";

type Subject = Pick<Score, "traceId" | "spanId" | "sessionId" | "documentIndex">;

const annotationSchema = z.object({
  name: z.string().min(1).max(200),
  annotator_kind: z.enum(["HUMAN", "LLM", "CODE", "AGENT", "DECISION"]),
  identifier: createUserTextSchema(500),
  result: z
    .object({
      label: createUserTextSchema(500),
      score: z.number().nullish(),
      explanation: createUserTextSchema(20_000),
    })
    .nullish(),
});

function createReader<Annotation extends z.infer<typeof annotationSchema>>(
  schema: z.ZodType<Annotation>,
  getSubject: (annotation: Annotation) => Subject,
): (body: unknown) => ParsedScoreRequest {
  const bodySchema = z.object({ data: z.array(schema) });
  return (body) => {
    const scores = bodySchema.parse(body).data.map((annotation): Score => {
      const { name, annotator_kind, identifier, result } = annotation;
      return {
        ...getSubject(annotation),
        id: null,
        name,
        value: result?.score ?? null,
        label: result?.label ?? null,
        comment: result?.explanation ?? null,
        by: parseAnnotatorKind(annotator_kind),
        userId: identifier,
        at: Date.now(),
      };
    });
    // A client that sets `sync` expects one id for each annotation.
    const ids = scores.map(({ traceId, name, userId, documentIndex }) => ({
      id: hash("sha1", [traceId, name, userId, documentIndex].join()),
    }));
    return { scores, rejected: [], reply: createJsonResponse(200, { data: ids }) };
  };
}

/** `POST /v1/span_annotations` and `/v1/trace_annotations`. */
export const readAnnotations = createReader(
  annotationSchema
    .extend({ trace_id: traceIdSchema.nullish(), span_id: spanIdSchema.nullish() })
    .refine(({ trace_id, span_id }) => trace_id ?? span_id, "must have a `trace_id` or a `span_id`"),
  ({ trace_id, span_id }) => ({
    traceId: trace_id ?? createPlaceholderTraceId(span_id ?? ""),
    spanId: span_id ?? null,
  }),
);

/** `POST /v1/document_annotations`. */
export const readDocumentAnnotations = createReader(
  annotationSchema.extend({ span_id: spanIdSchema, document_position: z.number().int().min(0) }),
  ({ span_id, document_position }) => ({
    traceId: createPlaceholderTraceId(span_id),
    spanId: span_id,
    documentIndex: document_position,
  }),
);

/** `POST /v1/session_annotations`. */
export const readSessionAnnotations = createReader(
  annotationSchema.extend({ session_id: z.string().trim().min(1).max(500) }),
  ({ session_id }) => ({
    traceId: createPlaceholderTraceId(createSessionKey(session_id)),
    spanId: null,
    sessionId: session_id,
  }),
);
