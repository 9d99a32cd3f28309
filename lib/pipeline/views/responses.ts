import * as z from "zod";
import { STAGE_KINDS } from "@/lib/assembly/answer";
import { CAUSES, CHECK_OUTCOMES } from "@/lib/diagnosis/diagnosis";

export const causeSchema = z.enum(CAUSES).meta({ id: "Cause" });
export const basisSchema = z.enum(["proven", "suspected"]).meta({ id: "Basis" });
export const ratingSchema = z.enum(["up", "down"]);
export const attributesSchema = z.record(z.string(), z.json()).meta({ id: "Attributes" });
export const stageKindSchema = z.enum(STAGE_KINDS).meta({ id: "StageKind" });

export const answerSummarySchema = z
  .object({
    id: z.string(),
    traceId: z.string(),
    project: z.string(),
    time: z.string().describe("ISO 8601, UTC"),
    question: z.string().nullable(),
    environment: z.string().nullable(),
    release: z.string().nullable(),
    route: z.string().nullable(),
    promptVersion: z.string().nullable(),
    model: z.string().nullable(),
    cause: causeSchema.nullable().describe("The working cause: from the review, else from the diagnosis and feedback"),
    basis: basisSchema.nullable(),
    reason: z.string().nullable(),
    outcome: z.enum(CHECK_OUTCOMES).nullable(),
    plainRefusal: z
      .boolean()
      .describe("A refusal with no faulty claim beside it. With the cause `unsupported`, it was needless"),
    rating: ratingSchema.nullable().describe("`down` if any user voted down"),
    comment: z.string().nullable(),
    durationMs: z.number().nullable(),
    cost: z.number().nullable().describe("In US dollars. Null unless every model call has a recorded cost or a price"),
    flagged: z.boolean(),
    reviewed: z.boolean(),
    fix: z.string().nullable().describe("The id of its fix group"),
  })
  .meta({ id: "AnswerSummary", description: "One row of a list. Texts are truncated" });
export type AnswerSummary = z.infer<typeof answerSummarySchema>;

export const spanViewSchema = z
  .object({
    spanId: z.string(),
    parentId: z.string().nullable(),
    name: z.string(),
    depth: z.number(),
    orphan: z.boolean().describe("True if `parentId` is not in the trace"),
    stage: stageKindSchema.nullable(),
    offsetMs: z.number().describe("From the start of the trace"),
    durationMs: z.number(),
    startTimeUnixNano: z.string().describe("A decimal integer"),
    endTimeUnixNano: z.string(),
    failed: z.boolean(),
    statusMessage: z.string(),
    attributes: attributesSchema,
    droppedAttributes: z.number(),
    events: z.object({ name: z.string(), offsetMs: z.number(), attributes: attributesSchema }).array(),
    resource: attributesSchema,
  })
  .meta({ id: "SpanView", description: "Spans are listed depth first, siblings by start time" });
export type SpanView = z.infer<typeof spanViewSchema>;
