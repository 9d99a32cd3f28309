import * as z from "zod";
import { CAUSES } from "@/lib/diagnosis/diagnosis";
import { SCORE_NAMES } from "@/lib/diagnosis/scores";
import { RETRIEVAL_METRICS } from "@/lib/shared/stats/retrieval";
import { cleanText } from "@/lib/shared/text/clean-text";

const textSchema = z.string().max(2000).overwrite(cleanText);
const shareSchema = z.number().min(0).max(1);

/** The result of one row. Runs are summarized, compared and stored in this form, with their texts truncated. */
export const resultSchema = z.object({
  caseId: textSchema.nullable(),
  /** The key that pairs it across runs: a hash of its `caseId`, or else of its question. */
  key: textSchema,
  /** Distinguishes the cases that share a question: a hash of their earlier questions and expectations. */
  variant: textSchema,
  release: textSchema.nullable(),
  question: textSchema,
  answer: textSchema.nullable(),
  status: z.enum(["passed", "failed", "errored", "unjudged", "unscorable"]),
  /** The measured cause, which verdicts use, and the working one, which the mix shows. */
  measured: z.enum(CAUSES),
  cause: z.enum(CAUSES),
  /** Why it did not pass. */
  reason: textSchema.nullable(),
  mustPass: z.boolean(),
  /** The kinds of expectation that it has. Two results are comparable only if these are equal. */
  expects: z.array(textSchema).max(10),
  retrieval: z.record(z.enum(RETRIEVAL_METRICS), shareSchema).nullable(),
  /** Whether the row lists its chunks at all. */
  retrieved: z.boolean(),
  scores: z.record(z.enum(SCORE_NAMES), shareSchema.nullable()),
  /** Null where the case does not say whether to refuse, or which route to take. */
  refusal: z.object({ expected: z.boolean(), given: z.boolean() }).nullable(),
  route: z.object({ expected: textSchema, given: textSchema.nullable() }).nullable(),
  checker: textSchema.nullable(),
  traceId: z
    .string()
    .regex(/^[\da-f]{32}$/)
    .optional(),
});
export type EvalResult = z.infer<typeof resultSchema>;

export function isJudged({ status }: EvalResult): boolean {
  return status === "passed" || status === "failed";
}
