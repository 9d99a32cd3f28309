import * as z from "zod";
import { outboundUrlSchema } from "@/lib/shared/http-client";
import type { Setting } from "@/lib/shared/setting";

const githubSchema = z.object({
  url: outboundUrlSchema.default("https://api.github.com"),
  repository: z
    .string()
    .trim()
    // Also accepts the repository's URL.
    .transform((text) => text.replace(/^(?:https?:\/\/[^/]+|github\.com)\/|(?:\.git|\/issues)?\/?$/g, ""))
    .pipe(z.string().regex(/^[\w-]{1,100}\/(?!\.\.?$)[\w.-]{1,100}$/, "must be owner/name"))
    .optional(),
  token: z
    .string()
    .trim()
    .regex(/^[!-~]{1,500}$/, "contains invalid characters")
    .optional(),
});
export type GitHubSetting = z.infer<typeof githubSchema>;

export const GITHUB_SETTING: Setting<GitHubSetting> = { name: "github", schema: githubSchema, secrets: ["token"] };

export const TICKET_WEBHOOK_SETTING: Setting<{ url?: string }> = {
  name: "ticket-webhook",
  schema: z.object({ url: outboundUrlSchema.optional() }),
  secrets: ["url"],
};
