import { and, desc, eq, inArray, ne, sql } from "drizzle-orm";
import { indexScores, type ScoreScope } from "@/lib/ingest/scores/score-scope";
import { getAnswerFeedback, getCurrentFeedback } from "@/lib/ingest/scores/current-votes";
import type { WithPinnedProject } from "@/lib/ingest/scores/score";
import type { Vote } from "@/lib/ingest/scores/votes";
import type { AnswerFeedback } from "@/lib/shared/feedback";
import { buildExcludedValue, buildPlaceholders, createPreparedQuery, type Db } from "./db";
import { feedback, unmatchedFeedback, VOTE_KEY } from "./schema";

const upsertRow = createPreparedQuery((db) =>
  db
    .insert(feedback)
    .values(buildPlaceholders(feedback))
    .onConflictDoUpdate({
      target: VOTE_KEY.map((name) => feedback[name]),
      set: {
        rating: buildExcludedValue(feedback.rating),
        // A double click can arrive within one millisecond.
        comment: sql`coalesce(${buildExcludedValue(feedback.comment)}, case when ${buildExcludedValue(feedback.rating)} = ${feedback.rating} then ${feedback.comment} end)`,
      },
    }),
);

export async function upsertVote(db: Db, vote: Vote, project = ""): Promise<void> {
  const { userId, score, scoreId, spanId } = vote;
  const key = { project, userId: userId ?? "", score: score ?? "", scoreId: scoreId ?? "", spanId: spanId ?? "" };
  await upsertRow(db).execute({ ...vote, ...key });
}

/** Deletes the posted votes that have the user and span of `vote` and are restricted to `project`. */
export async function deletePostedVotes(db: Db, vote: Vote, project = ""): Promise<void> {
  const key = { traceId: vote.traceId, userId: vote.userId ?? "", project, score: "", spanId: vote.spanId ?? "" };
  await db
    .delete(feedback)
    .where(and(...Object.entries(key).map(([name, value]) => eq(feedback[name as keyof typeof key], value))));
}

export async function deleteScoreVotes(db: Db, traceId: string): Promise<void> {
  await db.delete(feedback).where(and(eq(feedback.traceId, traceId), ne(feedback.score, "")));
}

/** Deletes the votes of `userId` on a trace whose `project` is in `pinnedProjects`. Returns whether any existed. */
export async function deleteVotes(db: Db, traceId: string, userId: string, pinnedProjects: string[]): Promise<boolean> {
  const matchesUserVotes = and(
    eq(feedback.traceId, traceId),
    eq(feedback.userId, userId),
    inArray(feedback.project, pinnedProjects),
  );
  return (await db.delete(feedback).where(matchesUserVotes).returning({ at: feedback.at })).length > 0;
}

const selectRows = createPreparedQuery((db) =>
  db
    .select()
    .from(feedback)
    .where(eq(feedback.traceId, sql.placeholder("traceId")))
    .orderBy(feedback.at, desc(feedback.score), feedback.scoreId),
);

/** Every vote that was cast on a trace, oldest first. */
export async function selectVotes(db: Db, traceId: string): Promise<WithPinnedProject<Vote>[]> {
  return (await selectRows(db).execute({ traceId })).map(({ project, ...row }) => ({
    ...row,
    pin: project,
    userId: row.userId || null,
    spanId: row.spanId || null,
    score: row.score || null,
    scoreId: row.scoreId || null,
  }));
}

/** Each voter's current vote on one `answer` of a trace, newest first. */
export async function selectFeedback(db: Db, traceId: string, answer: ScoreScope): Promise<AnswerFeedback[]> {
  return getAnswerFeedback(await selectVotes(db, traceId), answer);
}

const insertUnmatched = createPreparedQuery((db) =>
  db.insert(unmatchedFeedback).values(buildPlaceholders(unmatchedFeedback)).onConflictDoNothing(),
);
const deleteUnmatched = createPreparedQuery((db) =>
  db.delete(unmatchedFeedback).where(eq(unmatchedFeedback.traceId, sql.placeholder("traceId"))),
);

/** Records whether the trace has a current vote in `votes` that targets none of its `answers`. */
export async function updateUnmatchedFeedback(
  db: Db,
  traceId: string,
  votes: WithPinnedProject<Vote>[],
  answers: ScoreScope[],
): Promise<void> {
  const matchedVotes = new Set(answers.flatMap(indexScores(votes)));
  const unmatchedVotes = votes.filter((vote) => !matchedVotes.has(vote));
  const bySpan = [...Map.groupBy(unmatchedVotes, ({ spanId }) => spanId).values()];
  await (bySpan.some((group) => getCurrentFeedback(group).length > 0) ? insertUnmatched : deleteUnmatched)(db).execute({
    traceId,
  });
}
