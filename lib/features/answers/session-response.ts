import * as z from "zod";
import { answerSummarySchema, type AnswerSummary } from "@/lib/pipeline/views/responses";
import { claimSchema } from "./diagnosis-response";
import { feedbackViewSchema } from "./responses";

const sessionTurnSchema = answerSummarySchema
  .extend({
    answer: z.string().nullable(),
    userId: z.string().nullable(),
    feedback: feedbackViewSchema.array(),
    claims: claimSchema
      .pick({ start: true, end: true, verdict: true })
      .array()
      .describe("With a reviewer's verdicts applied"),
  })
  .meta({ id: "SessionTurn" });
export type SessionTurn = z.infer<typeof sessionTurnSchema>;

export const sessionPageSchema = z
  .object({
    sessionId: z.string(),
    project: z.string(),
    offset: z.number().nullable().describe("The number of turns before this page. Null from 1,000"),
    items: sessionTurnSchema.array().describe("Oldest first"),
    previousCursor: z.string().nullable(),
    nextCursor: z.string().nullable(),
  })
  .meta({ id: "SessionPage" });
export type SessionPage = z.infer<typeof sessionPageSchema>;

/** A page of a session with a summary of each turn, and the full `initialTurns` of its first screen. */
export interface SessionPreview extends Omit<SessionPage, "items"> {
  summaries: (AnswerSummary & Pick<SessionTurn, "userId">)[];
  initialTurns: SessionTurn[];
}
