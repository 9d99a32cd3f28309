import * as z from "zod";

const alertViewSchema = z
  .object({
    id: z.string(),
    kind: z.enum(["rise", "silence", "returned"]),
    environment: z.string().nullable(),
    message: z.string(),
    path: z.string(),
    time: z.string(),
    state: z.enum(["delivered", "waiting", "failed"]),
    attempts: z.number(),
    error: z.string().nullable(),
  })
  .meta({ id: "AlertView" });
export type AlertView = z.infer<typeof alertViewSchema>;

export const alertListSchema = z
  .object({
    on: z.boolean().describe("True if the project has a webhook. Without one, no alerts are evaluated"),
    unknownEnvironments: z.string().array().describe("Environments in the setting that have no answers"),
    items: alertViewSchema.array(),
  })
  .meta({ id: "AlertList" });
export type AlertList = z.infer<typeof alertListSchema>;
