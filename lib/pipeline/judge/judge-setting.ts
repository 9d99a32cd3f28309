import * as z from "zod";
import { concurrencySchema } from "@/lib/shared/outbound/llm-setting";
import type { Setting } from "@/lib/shared/setting";

const schema = z.object({
  /** If unset, the judge is on only where the `RAGCAUSE_LLM_*` variables supply the project's model. */
  enabled: z.boolean().optional(),
  /** The percentage of unflagged answers that are judged. 0 also disables the releases' samples. */
  samplePercent: z.number().min(0).max(100).default(2),
  /** The size of each release's random sample. */
  releaseSampleSize: z.int().min(0).max(5000).default(200),
  /** Calls in one UTC day, failed ones included. */
  dailyLimit: z.int().min(1).max(1_000_000).default(500),
  concurrency: concurrencySchema.unwrap().optional(),
});

export type JudgeSetting = z.infer<typeof schema>;
export const judgeSetting: Setting<JudgeSetting> = { name: "judge", schema };

/**
 * The sample is the traces whose last four hex digits are below this bound, so it needs no state and SQL can select it.
 */
export function getSampleBound({ samplePercent }: JudgeSetting): string {
  const bound = Math.round((samplePercent / 100) * 0x10000);
  return bound > 0xffff ? "g" : bound.toString(16).padStart(4, "0");
}
