import * as z from "zod";
import { FIX_KINDS } from "@/lib/diagnosis/lookup";
import { causeSchema } from "@/lib/pipeline/views/responses";

export const MAX_GROUP_RELEASES = 50;

export const fixStateSchema = z.enum(["open", "reopened", "fixed"]);

export const fixGroupSchema = z
  .object({
    id: z.string(),
    cause: causeSchema,
    kind: z.enum(FIX_KINDS).meta({ id: "FixKind" }),
    title: z.string(),
    advice: z.string(),
    chunk: z.string().nullable().describe("The key of the faulty or needed chunk, if the group has exactly one"),
    parts: z
      .object({ name: z.string(), chunk: z.string().nullable() })
      .array()
      .describe("The documents or routes of the latest answers, most frequent first"),
    answers: z.number().describe("In the requested release, else in all, as are `users` and `reviewed`"),
    users: z.number(),
    reviewed: z.number(),
    firstSeen: z.string(),
    lastSeen: z.string(),
    began: z.string().nullable().describe("The release of the first answer"),
    onset: z
      .object({ baseline: z.string(), candidate: z.string() })
      .nullable()
      .describe(
        "The release of `environment` in which the group's rate rose most significantly, or else first left zero, and the release before it",
      ),
    environment: z
      .string()
      .nullable()
      .describe("The requested environment, else the one with most of the group's answers"),
    releases: z
      .object({ release: z.string().nullable(), answers: z.number(), of: z.number() })
      .array()
      .describe(
        `The group's answer count and the total for the latest ${MAX_GROUP_RELEASES} releases of \`environment\`, oldest first`,
      ),
    days: z.number().array().describe("The answer count on each of the last 14 UTC days, oldest first"),
    state: fixStateSchema,
    owner: z.string().nullable(),
    fixed: z.object({ time: z.string(), actor: z.string().nullable() }).nullable(),
    reopenedIn: z.string().nullable().describe("The release in which the failure recurred, if its answers name one"),
  })
  .meta({ id: "FixGroup", description: "Failures that one change would fix. The answer filter `fix` lists them" });
export type FixGroup = z.infer<typeof fixGroupSchema>;

export const sentSchema = z.object({ url: z.string().nullable(), time: z.string() }).meta({ id: "Sent" });
export type TicketDelivery = z.infer<typeof sentSchema>;

export const ticketViewSchema = z
  .object({
    fix: z.string().nullable().describe("The id of the fix group"),
    title: z.string(),
    link: z.string().describe("The URL of the group's or the answer's page"),
    markdown: z.string().describe("User text appears only in code spans and blocks"),
    targets: z.record(z.enum(["github", "webhook"]), z.object({ ready: z.boolean(), sent: sentSchema.nullable() })),
  })
  .meta({ id: "TicketView" });
export type TicketView = z.infer<typeof ticketViewSchema>;
