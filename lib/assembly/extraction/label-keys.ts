import * as z from "zod";
import type { Setting } from "@/lib/shared/setting";

const keyListSchema = z.array(z.string().trim().min(1).max(200)).max(20).default([]);
const schema = z.strictObject({
  route: keyListSchema,
  promptVersion: keyListSchema,
  release: keyListSchema,
  environment: keyListSchema,
  sessionId: keyListSchema,
  userId: keyListSchema,
  question: keyListSchema,
  answer: keyListSchema,
  chunks: keyListSchema,
});
export type LabelKeys = z.infer<typeof schema>;

/** A project's custom attribute names for an answer's fields. They take precedence over the built-in names. */
export const LABEL_KEYS_SETTING: Setting<LabelKeys> = { name: "attributes", schema, reanalyses: true };
