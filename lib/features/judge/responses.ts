import * as z from "zod";
import { MODEL_CAUSES } from "@/lib/diagnosis/diagnoser";
import { pointerSchema } from "@/lib/features/answers/diagnosis-response";

export const judgeStatusSchema = z
  .object({
    state: z.enum(["off", "no_model", "connecting", "running", "failing", "over_budget"]),
    message: z.string().describe("`state` as a sentence"),
    version: z
      .string()
      .nullable()
      .describe("The model and prompt version. Null unless the judge is on and has a model"),
    lastSuccess: z.string().nullable(),
    backlog: z.object({
      answers: z.number(),
      oldest: z.string().nullable().describe("The time of the oldest queued answer"),
    }),
    callsToday: z.number(),
    dailyLimit: z.number(),
    skipped: z
      .object({ id: z.string(), why: z.string().nullable(), time: z.string() })
      .array()
      .describe("The most recently skipped answers"),
  })
  .meta({ id: "JudgeStatus" });
export type JudgeStatus = z.infer<typeof judgeStatusSchema>;

export const judgementViewSchema = z
  .object({
    state: z.enum(["off", "not_chosen", "waiting", "skipped", "judged"]),
    why: z.string().nullable(),
    opinion: z
      .object({ cause: z.enum(MODEL_CAUSES), reason: z.string(), pointer: pointerSchema, model: z.string() })
      .meta({ id: "Opinion" })
      .nullable(),
  })
  .meta({ id: "JudgementView" });
export type JudgementView = z.infer<typeof judgementViewSchema>;

export const llmTestResultSchema = z
  .object({
    isCorrect: z.boolean().describe("True if the model diagnosed the built-in example correctly"),
    durationMs: z.number(),
  })
  .meta({ id: "LlmTestResult" });
export type LlmTestResult = z.infer<typeof llmTestResultSchema>;
