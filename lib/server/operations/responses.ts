import * as z from "zod";
import { gapKindSchema } from "@/lib/features/answers/responses";
import { recentIntakeSchema } from "@/lib/features/intake/responses";
import { stageKindSchema } from "@/lib/pipeline/views/responses";

export const healthSchema = z.object({
  ok: z.boolean(),
  checks: z.record(z.string(), z.enum(["ok", "failed", "timed out"])),
});

export const statusSchema = z
  .object({
    spans: z.number(),
    answers: z.number(),
    pending: z.object({ assembly: z.number(), diagnosis: z.number() }).describe("The number of queued traces"),
    models: z
      .union([
        z.object({ state: z.enum(["off", "remote", "loading"]) }),
        z.object({ state: z.literal("downloading"), percent: z.number() }),
        z.object({ state: z.literal("ready"), runtime: z.enum(["cuda", "native", "wasm"]) }),
        z.object({ state: z.literal("unavailable"), reason: z.string() }),
      ])
      .meta({ id: "ModelsState" }),
    unmatchedFeedback: z.number().describe("The number of traces that have feedback but no answer yet"),
    revision: z.number().describe("Increases whenever data that a page shows changes"),
    demo: z.enum(["loading", "ready"]).nullable(),
    otlpUrl: z.string(),
    problems: z.string().array().describe("Warnings for the operator"),
  })
  .meta({ id: "Status" });
export type ServerStatus = z.infer<typeof statusSchema>;

export const setupSchema = recentIntakeSchema
  .extend({
    project: z.string().nullable().describe("The project that was checked. Never the demo"),
    needsKey: z.boolean(),
    answers: z.number().describe("The number of recent answers that were checked"),
    stages: z.partialRecord(stageKindSchema, z.number()).describe("The number of those answers that have each stage"),
    missing: z
      .object({
        kind: z.enum([
          ...gapKindSchema.options,
          "answers",
          "feedback_trace",
          "prompt_version",
          "release",
          "release_column",
          "retrieval",
        ]),
        title: z.string(),
        why: z.string(),
        fix: z.string().describe("The code or configuration to add"),
        count: z.number(),
        example: z.string().nullable(),
      })
      .array(),
  })
  .meta({ id: "Setup" });
export type SetupReport = z.infer<typeof setupSchema>;
