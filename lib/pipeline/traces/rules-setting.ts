import * as z from "zod";
import { cleanText } from "@/lib/shared/text/clean-text";
import { createUserTextSchema } from "@/lib/shared/text/user-text";
import type { Setting } from "@/lib/shared/setting";

const ruleSchema = z.strictObject({
  /** One sentence, worded as in a prompt. */
  text: z.string().trim().min(1).max(400).transform(cleanText),
  /** Null for every route, or every prompt version. */
  route: createUserTextSchema(200),
  promptVersion: createUserTextSchema(200),
});

export type TeamRule = z.infer<typeof ruleSchema>;

export const rulesSetting: Setting<{ rules: TeamRule[] }> = {
  name: "rules",
  schema: z.object({ rules: z.array(ruleSchema).max(100).default([]) }),
  reanalyses: true,
};
