import * as z from "zod";
import { GAP_KINDS } from "@/lib/assembly/answer";
import { LABELS } from "@/lib/shared/text/labels";
import { reviewSchema } from "@/lib/diagnosis/review";
import { answerSummarySchema, attributesSchema, ratingSchema, stageKindSchema } from "@/lib/pipeline/views/responses";
import { diagnosisViewSchema } from "./diagnosis-response";

export const answerPageSchema = z
  .object({ items: answerSummarySchema.array(), nextCursor: z.string().nullable() })
  .meta({ id: "AnswerPage" });
export type InboxListPage = z.infer<typeof answerPageSchema>;

export const tokenCountsSchema = z.object({ input: z.number(), output: z.number() });

export const messageSchema = z
  .object({ role: z.enum(["system", "user", "assistant", "tool"]), text: z.string() })
  .meta({ id: "Message" });

export const gapKindSchema = z.enum(GAP_KINDS);

const passageSchema = z
  .object({
    id: z.string().describe("The application's id, else a hash of `text`. Not necessarily unique"),
    text: z.string().describe("Empty if the trace has only the id"),
    score: z.number().nullable(),
    metadata: attributesSchema,
  })
  .meta({ id: "Passage" });

const chunkSchema = passageSchema
  .extend({
    retrieved: z.number().nullable().describe("The 1-based retrieval rank. Null if only a later stage lists it"),
    reranked: z.number().nullable().describe("The 1-based rank after the last rerank"),
    grade: z.string().nullable().describe("The label from the application's grader"),
    inPrompt: z.boolean().nullable().describe("Null if the prompt was not recorded"),
  })
  .meta({ id: "Chunk" });

const stepErrorSchema = z
  .object({
    spanId: z.string(),
    name: z.string(),
    message: z.string(),
    blocked: z
      .enum(["search", "tool", "model", "other"])
      .nullable()
      .describe("The result that the error cost the pipeline"),
    cancelled: z.boolean().describe("True if the caller aborted the request"),
  })
  .meta({ id: "StepError" });

const provenanceSchema = z.enum(["declared", "inferred"]).meta({ id: "Provenance" });

const signalSchema = z
  .object({
    name: z.string(),
    value: z.union([z.string(), z.number(), z.boolean()]),
    passed: z.boolean().nullable().describe("Null if `value` does not indicate a pass or a failure"),
    stage: stageKindSchema.nullable().describe("Null for a score that was posted separately"),
    spanId: z.string().nullable(),
  })
  .meta({ id: "Signal" });

export const feedbackViewSchema = z
  .object({
    spanId: z.string().optional(),
    rating: ratingSchema.nullable(),
    comment: z.string().nullable(),
    userId: z.string().nullable(),
    time: z.string(),
  })
  .meta({ id: "Feedback" });

export const answerViewSchema = answerSummarySchema
  .omit({
    basis: true,
    reason: true,
    outcome: true,
    plainRefusal: true,
    rating: true,
    comment: true,
    reviewed: true,
    fix: true,
  })
  .extend({
    durationMs: z.number(),
    complete: z.boolean().describe("False until the root span of the trace or turn has arrived"),
    answer: z.string().nullable().describe("Null if it was not recorded"),
    reply: z.string().nullable().describe("The model's output, if it differs from `answer`"),
    history: messageSchema.array().describe("Earlier turns, oldest first"),
    query: z.string().nullable().describe("The search query, if it differs from `question`"),
    retrieval: z
      .enum(["recorded", "skipped", "unrecorded"])
      .describe("`skipped`: a router or an agent chose not to retrieve"),
    chunks: chunkSchema.array().describe("In final order, after any rerank"),
    dropped: chunkSchema
      .extend({ droppedBy: z.enum(["grade", "rerank", "retry"]) })
      .meta({ id: "DroppedChunk" })
      .array(),
    toolResults: z.object({ name: z.string(), input: z.string(), text: z.string() }).meta({ id: "ToolResult" }).array(),
    prompt: messageSchema.array().describe("The rendered input of the model call. Empty if it was not recorded"),
    instructions: z.string().nullable().describe("The system messages of `prompt`, without the chunk texts"),
    teamRules: z.string().array().optional().describe("The rules of the project's settings that apply"),
    sessionId: z.string().nullable(),
    userId: z.string().nullable(),
    tokens: tokenCountsSchema.nullable(),
    usage: z
      .object({
        model: z.string().nullable(),
        tokens: z.object({ input: z.number(), output: z.number(), cached: z.number() }).nullable(),
        cost: z.number().nullable().describe("In US dollars, if the span records it"),
      })
      .meta({ id: "ModelUsage" })
      .array()
      .describe("Each model call, and each other step that records a cost"),
    finishReason: z
      .string()
      .nullable()
      .describe(
        "Lower case. Provider values map to `length`, `content_filter`, `interrupted`, `error` and `tool_calls`",
      ),
    provenance: z
      .object({
        question: provenanceSchema,
        answer: provenanceSchema,
        chunks: provenanceSchema,
        route: provenanceSchema,
      })
      .describe("Whether the trace declares each field, or a heuristic inferred it. An inferred field proves no cause"),
    error: stepErrorSchema.nullable(),
    gaps: z
      .object({ kind: gapKindSchema, spanId: z.string() })
      .meta({ id: "Gap" })
      .array()
      .describe("Evidence that is missing from the trace"),
    stages: z
      .object({
        spanId: z.string(),
        kind: stageKindSchema,
        durationMs: z.number(),
        tokens: tokenCountsSchema.nullable(),
      })
      .meta({ id: "Stage" })
      .array(),
    signals: signalSchema.array().describe("Scores from the application or an evaluator, oldest first"),
    expected: z
      .object({
        reference: z.string().nullable(),
        chunks: passageSchema.array(),
        route: z.string().nullable(),
        refusal: z.literal(true).optional(),
        failure: z.object({ kind: z.string(), message: z.string() }).meta({ id: "CaseFailure" }).optional(),
      })
      .describe("From a golden case or an imported row"),
    metadata: attributesSchema,
    feedback: feedbackViewSchema.array(),
    review: reviewSchema.nullable(),
    diagnosis: diagnosisViewSchema.nullable().describe("Null until the trace has content to diagnose"),
  })
  .meta({ id: "AnswerView" });

const facetSchema = z.object({ value: z.string(), count: z.number() }).array();

export const facetsSchema = z
  .object({
    environment: facetSchema,
    release: facetSchema.describe("The latest, in order of first appearance"),
    route: facetSchema,
    promptVersion: facetSchema.describe("The latest first"),
    model: facetSchema,
    other: z
      .record(z.enum(LABELS.map(({ key }) => key)), z.number())
      .describe("The number of answers whose value is not listed"),
  })
  .meta({ id: "Facets", description: "Unless stated otherwise, the most frequent values are first" });
export type Facets = z.infer<typeof facetsSchema>;
