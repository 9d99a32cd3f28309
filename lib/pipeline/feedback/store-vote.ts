import { selectAnswersOfTrace } from "@/db/answers";
import type { Db } from "@/db/db";
import { deletePostedVotes, deleteScoreVotes, selectVotes, upsertVote } from "@/db/feedback";
import { prioritizeTrace } from "@/db/analysis-jobs";
import { lockTraces } from "@/db/transaction";
import type { WithPinnedProject } from "@/lib/ingest/scores/score";
import type { Vote } from "@/lib/ingest/scores/votes";
import { refreshAnswerRows } from "@/lib/pipeline/traces/answer-rows";

export async function storeVote(db: Db, vote: Vote, project?: string): Promise<void> {
  await lockTraces(db, [vote.traceId]);
  // Retention finds a vote with no answer only while it is current, so a withdrawn comment must be deleted now.
  const isWithdrawal = !vote.rating && !vote.comment;
  if (isWithdrawal && (await selectAnswersOfTrace(db, vote.traceId)).length === 0)
    await deletePostedVotes(db, vote, project);
  await upsertVote(db, vote, project);
  if (vote.rating === "down") await prioritizeTrace(db, vote.traceId);
  await refreshAnswerRows(db, vote.traceId, { ...vote, pin: project ?? "" });
}

const serializeVote = ({ spanId, score, scoreId, rating, comment, userId, at, pin }: WithPinnedProject<Vote>): string =>
  JSON.stringify([spanId, score, scoreId, rating, comment, userId, at, pin]);

/** Replaces the votes that were read from a trace's scores, since a score or a setting may have changed. */
export async function storeScoreVotes(db: Db, traceId: string, votes: WithPinnedProject<Vote>[]): Promise<void> {
  const storedKeys = new Set((await selectVotes(db, traceId)).filter(({ score }) => score).map(serializeVote));
  const newVotes = votes.filter((vote) => !storedKeys.delete(serializeVote(vote)));
  // In a session, the votes on earlier turns are usually unchanged.
  const isAppendOnly = storedKeys.size === 0;
  if (!isAppendOnly) await deleteScoreVotes(db, traceId);
  for (const vote of isAppendOnly ? newVotes : votes) await upsertVote(db, vote, vote.pin);
}
