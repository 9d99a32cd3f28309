import * as z from "zod";
import { GROUND_TRUTH_SOURCES } from "./ground-truth";

const intervalSchema = z
  .object({ low: z.number(), high: z.number() })
  .meta({ id: "Interval", description: "A 95% confidence interval" });
const statisticSchema = z.object({ value: z.number(), interval: intervalSchema.nullable() }).meta({ id: "Statistic" });
const rateSchema = z
  .object({ value: z.number(), count: z.number(), of: z.number(), interval: intervalSchema })
  .meta({ id: "Rate" });
export type CountedRate = z.infer<typeof rateSchema>;

const assessmentSchema = z.object({
  n: z.number(),
  verdict: z
    .enum(["well", "partly", "nothing", "inverted", "too_few"])
    .describe("`nothing`: no better than chance. `inverted`: worse than chance"),
  summary: z.string().describe("`verdict` as a sentence"),
  agreement: rateSchema,
  kappa: statisticSchema.nullable(),
  balancedAccuracy: statisticSchema.nullable(),
  flagRates: z.object({ bad: rateSchema, good: rateSchema }).nullable().describe("Null for a multi-class grader"),
});
export type GraderAssessment = z.infer<typeof assessmentSchema>;

const graderViewSchema = assessmentSchema
  .extend({
    id: z.string(),
    name: z.string(),
    rule: z.string().describe("The definition of a flag and of a bad answer"),
    noun: z.string().nullable().describe("What it flags, in the plural. Null for a multi-class grader"),
    cells: z
      .object({ truth: z.string(), said: z.string(), count: z.number() })
      .meta({ id: "Cell" })
      .array()
      .describe("The confusion matrix"),
  })
  .meta({ id: "GraderView" });
export type GraderView = z.infer<typeof graderViewSchema>;

const layerScoresSchema = z
  .object({ accuracy: z.number(), goodAnswersBlamed: z.number(), badAnswersIdentified: z.number() })
  .meta({ id: "LayerScores", description: "Shares from 0 to 1, weighted to the project's traffic" });

const refitReportSchema = z
  .object({
    state: z.enum(["in_use", "too_few_labels", "not_better", "blames_good_answers"]),
    labels: z.object({ reviews: z.number(), llmVerdicts: z.number() }),
    missingLabels: z
      .object({ total: z.number(), bad: z.number(), unflaggedGood: z.number() })
      .describe("The number of additional labels required"),
    before: layerScoresSchema.nullable().describe("The default layer's scores. Null with too few labels"),
    after: layerScoresSchema.nullable().describe("The refit's cross-validated scores"),
  })
  .meta({ id: "RefitReport" });

export const calibrationViewSchema = z.object({
  against: z.enum(GROUND_TRUTH_SOURCES),
  answers: z
    .record(z.enum(GROUND_TRUTH_SOURCES), z.number())
    .describe("The number of answers with each kind of ground truth, up to a limit"),
  graders: graderViewSchema.array(),
  refit: refitReportSchema
    .nullable()
    .describe("The project's refit of the local model. Null if the model has never run"),
});
