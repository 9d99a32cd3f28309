import * as z from "zod";
import { tokenCountsSchema } from "@/lib/features/answers/responses";
import { causeSchema } from "@/lib/pipeline/views/responses";
import { countPairSchema } from "./responses";
import { TESTED_CAUSES } from "./verdicts";

const promptLineSchema = z
  .object({ text: z.string(), change: z.enum(["added", "removed", "same"]) })
  .meta({ id: "PromptLine" });
export type PromptLine = z.infer<typeof promptLineSchema>;

export const promptChangeSchema = z
  .object({
    of: z
      .enum(["promptVersion", "release"])
      .describe("What `baseline` and `candidate` name. `release` if prompts have no version"),
    baseline: z.string(),
    candidate: z.string(),
    lines: promptLineSchema.array(),
  })
  .meta({ id: "PromptChange" });
export type PromptVersionChange = z.infer<typeof promptChangeSchema>;

const factSchema = z
  .object({
    name: z.string(),
    kind: z
      .enum(["setting", "traffic"])
      .describe("`setting` is the application's configuration; `traffic` is its input"),
    changed: z.boolean(),
    baseline: z.string(),
    candidate: z.string(),
  })
  .meta({ id: "Fact" });
export type ReleaseFact = z.infer<typeof factSchema>;

const documentShiftSchema = countPairSchema
  .extend({
    key: z.string(),
    name: z.string(),
    shift: z.enum(["gone", "new", "less", "more"]).describe("`gone` and `new`: never retrieved in one of the releases"),
  })
  .meta({
    id: "DocumentShift",
    description: "The number of sampled answers of each release whose prompt has the document",
  });
export type DocumentShift = z.infer<typeof documentShiftSchema>;

const behindSchema = z
  .object({
    cause: z.enum(TESTED_CAUSES),
    sampled: z.number(),
    documents: z
      .object({ key: z.string(), name: z.string(), answers: z.number() })
      .array()
      .describe("The documents that the findings point at"),
    findings: z
      .object({ kind: z.string(), answers: z.number(), message: z.string(), answerId: z.string() })
      .array()
      .describe("Each finding kind, with one example"),
  })
  .meta({
    id: "Behind",
    description: "What a sample of the candidate's failures with an increased cause has in common",
  });
export type RiseExplanation = z.infer<typeof behindSchema>;

const grownFixSchema = countPairSchema
  .extend({ id: z.string(), cause: causeSchema, title: z.string() })
  .meta({ id: "GrownFix", description: "A fix group, with its answer count in each release" });
export type GrownFix = z.infer<typeof grownFixSchema>;

const exampleSchema = z.object({ id: z.string(), cause: causeSchema, text: z.string() });

const sameQuestionsSchema = z
  .object({
    shared: z.number().describe("The number of questions in both releases. The latest answers are compared"),
    broke: z.number(),
    mended: z.number(),
    examples: z.object({ question: z.string(), baseline: exampleSchema, candidate: exampleSchema }).array(),
  })
  .meta({ id: "SameQuestions" });
export type SameQuestions = z.infer<typeof sameQuestionsSchema>;

const costSchema = z
  .object({ share: z.number(), medianMs: z.number(), p95Ms: z.number(), tokens: tokenCountsSchema.nullable() })
  .meta({ id: "Cost", description: "Over the answers that ran the stage, with repeats summed. `tokens` are means" });
export type StageMetrics = z.infer<typeof costSchema>;

const stageCostSchema = z
  .object({ stage: z.string(), baseline: costSchema.nullable(), candidate: costSchema.nullable() })
  .meta({ id: "StageCost" });
export type StageCost = z.infer<typeof stageCostSchema>;

export const differencesSchema = z
  .object({
    changes: z.string().array().describe("One sentence for each change"),
    sampled: countPairSchema.describe("The number of answers read. 0 once retention has deleted them"),
    facts: factSchema.array(),
    prompt: promptLineSchema.array(),
    documents: documentShiftSchema.array(),
    behind: behindSchema.array(),
    fixes: grownFixSchema.array(),
    sameQuestions: sameQuestionsSchema,
    stages: stageCostSchema.array(),
  })
  .meta({ id: "Differences" });
export type ReleaseDifferences = z.infer<typeof differencesSchema>;
