import type { Prediction } from "@/lib/diagnosis/diagnoser";
import type { Cause, Diagnosis } from "@/lib/diagnosis/diagnosis";
import type { JudgeResult } from "@/lib/diagnosis/llm-verdict";
import { boolean, index, integer, json, packedJson, primaryKey, table, text } from "../columns";

export const judgements = table(
  "judgements",
  {
    traceId: text().notNull(),
    answerId: text().notNull(),
    project: text().notNull(),
    /** The revision of the answer that was judged. Later spans invalidate the judgement. */
    revision: integer().notNull(),
    /** `asked`: a user requested it. `retry`: it needs another call. `stale`: the answer was analysed again. */
    state: text().$type<"asked" | "retry" | "stale" | "judged" | "skipped">().notNull(),
    result: json("opinion").$type<JudgeResult | null>(),
    /** The reason that the answer was skipped, or that its last call failed. */
    errorMessage: text("why"),
    /** The hash of the LLM's input, so that identical answers are paid for once. */
    digest: text(),
    at: integer().notNull(),
    /** The model and prompt version. It and the next three are null in a row from 0.1.0. */
    version: text(),
    prediction: packedJson().$type<Prediction | null>(),
    /** `prediction` combined with the facts of the trace, and its cause. */
    diagnosis: packedJson().$type<Diagnosis | null>(),
    cause: text().$type<Cause>(),
    /** The release's random sample reached this answer, whether or not a complaint had it judged earlier. */
    isSampled: boolean().notNull().default(false),
    failureCount: integer().notNull().default(0),
  },
  (t) => [
    primaryKey({ columns: [t.traceId, t.answerId] }),
    index("judgements_state").on(t.project, t.state, t.at),
    index("judgements_digest").on(t.project, t.digest),
  ],
);

/** The call count and error state of each project's judge. Times are in milliseconds. */
export const judges = table("judges", {
  project: text().primaryKey(),
  /** The calls made on this UTC day. */
  day: text().notNull(),
  calls: integer().notNull(),
  succeededAt: integer(),
  /**
   * The number of consecutive failed calls, the last error message, and a digest of the setting that they failed with.
   */
  failures: integer().notNull(),
  error: text(),
  failedWith: text(),
  retryAt: integer().notNull(),
  /** The digest of the setting that last passed the connection test. */
  verifiedWith: text(),
});
