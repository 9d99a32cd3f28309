import type { Rating } from "@/lib/shared/feedback";
import { integer, primaryKey, table, text } from "../columns";

export const VOTE_KEY = ["traceId", "userId", "project", "score", "scoreId", "spanId", "at"] as const;

/** Every vote as it was cast. Which vote supersedes which depends on the answer that each resolves to. */
export const feedback = table(
  "feedback",
  {
    traceId: text().notNull(),
    /** Empty for the anonymous user. */
    userId: text().notNull(),
    /** The project that the sender's API key is restricted to. Empty if it is unrestricted. */
    project: text().notNull(),
    /** Empty when the vote names no span. */
    spanId: text().notNull(),
    /** The name of the score that the vote is derived from. Empty if it was posted as a vote. */
    score: text().notNull(),
    rating: text().$type<Rating>(),
    comment: text(),
    at: integer().notNull(),
    /** The id of that score, where it has one and no user. Else empty. */
    scoreId: text().notNull(),
  },
  (t) => [primaryKey({ columns: [t.traceId, ...VOTE_KEY.slice(1).map((name) => t[name])] })],
);

/** Traces with a vote that matches none of their answers yet. */
export const unmatchedFeedback = table("unmatched", { traceId: text().primaryKey() });
