import * as z from "zod";
import { FAILURE_MIX_CAUSES, CHECK_OUTCOMES } from "@/lib/diagnosis/diagnosis";
import { addMetadataFilters, answerFilterSchema } from "@/lib/pipeline/views/filter";
import { causeSchema } from "@/lib/pipeline/views/responses";
import { pairFieldsSchema } from "./pair";
import { CHARTED_CAUSES } from "./rates";
import { TESTED_CAUSES } from "./verdicts";

const estimateSchema = z
  .object({ value: z.number(), low: z.number(), high: z.number() })
  .meta({ id: "Estimate", description: "Per 100 answers, with a 95% confidence interval" });
const ratesSchema = z.record(z.enum(FAILURE_MIX_CAUSES), estimateSchema);
const verdictSchema = z.enum(["worse", "better", "unclear"]).meta({ id: "ReleaseVerdict" });
const differenceSchema = z.object({
  baseline: estimateSchema,
  candidate: estimateSchema,
  change: z.number(),
  low: z.number(),
  high: z.number(),
});

export const countPairSchema = z.object({ baseline: z.number(), candidate: z.number() });

const usageSchema = z
  .object({
    timed: z.number().describe("The number of answers with a duration"),
    medianMs: z.number().nullable().describe("Like `p95Ms`, within 5% of the exact value"),
    p95Ms: z.number().nullable(),
    priced: z.number().describe("The number of answers with a cost"),
    meanCost: z.number().nullable().describe("In US dollars, like `totalCost`"),
    totalCost: z.number().nullable(),
  })
  .meta({ id: "Usage" });
export type UsageSummary = z.infer<typeof usageSchema>;

export const mixViewSchema = z
  .object({
    project: z.string(),
    environment: z.string().nullable(),
    name: z.string().nullable().describe("The value that was grouped by. For a day or a week, its first UTC day"),
    filter: answerFilterSchema.describe("Selects exactly these answers"),
    firstSeen: z.string(),
    answers: z.number(),
    diagnosed: z.number().describe("The sum of `causes`"),
    causes: z.record(causeSchema, z.number()),
    outcomes: z.record(z.enum(CHECK_OUTCOMES), z.number()),
    thumbsDown: z.number(),
    reviewed: z.number(),
    rechecked: z.number().describe("The number of answers that the model has checked"),
    checker: z.string().describe("The checker that `rates` are based on"),
    checkerId: z.string().describe("`checker` with the version of the local model"),
    rates: z
      .record(z.enum(CHARTED_CAUSES), estimateSchema)
      .describe("By working cause, over diagnosed answers. They differ from `causes` while the model has a backlog"),
    measured: z
      .record(z.enum(TESTED_CAUSES), estimateSchema.extend({ count: z.number() }).meta({ id: "CountedEstimate" }))
      .describe("By measured cause, as in a comparison by the same checker"),
    afterReview: z
      .record(z.enum(CHARTED_CAUSES), estimateSchema)
      .nullable()
      .describe("`measured`, with the reviewer's cause for each reviewed answer. Null if none is reviewed"),
    thumbsDownRate: estimateSchema,
    blindReviews: z.number().describe("Counted only for a whole release"),
    corrected: ratesSchema.nullable(),
    usage: usageSchema.nullable().describe("Null with a filter on the diagnosis, feedback or reviews"),
  })
  .meta({ id: "Mix", description: "Counts by working cause" });
export type FailureMix = z.infer<typeof mixViewSchema>;

const mixFiguresSchema = mixViewSchema.omit({ name: true, filter: true, firstSeen: true }).meta({ id: "MixFigures" });
export type MixFigures = z.infer<typeof mixFiguresSchema>;

export const mixPageSchema = z.object({
  items: mixViewSchema.array(),
  other: mixFiguresSchema.array().describe("The answers that `items` omit, for each project and environment"),
  total: z.number().describe("The number of items without `limit` and `offset`"),
});
export type MixPage = z.infer<typeof mixPageSchema>;

const releaseMixSchema = mixViewSchema.extend({ release: z.string().nullable() }).meta({ id: "ReleaseMix" });
export const releasePageSchema = mixPageSchema.extend({ items: releaseMixSchema.array() });
export type ReleasePage = z.infer<typeof releasePageSchema>;

const sideSchema = mixViewSchema
  .pick({
    answers: true,
    diagnosed: true,
    rechecked: true,
    checker: true,
    reviewed: true,
    rates: true,
    afterReview: true,
    blindReviews: true,
    corrected: true,
  })
  .extend({ release: z.string(), usage: usageSchema, rated: z.number().describe("The number of answers with a vote") })
  .meta({ id: "Side" });
export type ComparisonSide = z.infer<typeof sideSchema>;

const causeChangeSchema = differenceSchema
  .extend({
    verdict: verdictSchema,
    moreAnswers: countPairSchema.nullable().describe("The additional answers needed to confirm an `unclear` change"),
  })
  .meta({
    id: "CauseChange",
    description: "In failures per 100 answers. The intervals of all causes are simultaneous at 95%",
  });
export type CauseChange = z.infer<typeof causeChangeSchema>;

export const comparisonSchema = z
  .object({
    pair: addMetadataFilters(pairFieldsSchema.required({ project: true, environment: true })),
    order: z.enum(["forward", "backward", "same"]).describe("`backward` if the candidate appeared before the baseline"),
    baseline: sideSchema,
    candidate: sideSchema,
    verdict: verdictSchema.describe("`worse` if any cause is, else `better` if any cause is"),
    sentence: z.string().describe("The result as a sentence"),
    checker: z.string().describe("The checker whose causes are counted for both releases"),
    checkerId: z.string().describe("`checker` with the version of the local model, as the filter `checker` takes it"),
    causes: z.record(z.enum(TESTED_CAUSES), causeChangeSchema),
    thumbsDown: differenceSchema.describe("Has no verdict, because it depends on how often users are asked"),
    llm: z
      .object({
        version: z.string().describe("The model and prompt version"),
        sampleSizes: countPairSchema,
        localChecker: z.string().describe("The checker that counts the other causes, on all answers"),
      })
      .nullable()
      .describe("Set if `checker` is the LLM, which counts the causes of the failure mix on a random sample"),
  })
  .meta({ id: "Comparison" });
export type ReleaseComparison = z.infer<typeof comparisonSchema>;
