import type { AnswerFeedback } from "@/lib/shared/feedback";
import { isScoreVisible, type ScoreScope } from "./score-scope";
import type { WithPinnedProject } from "./score";
import type { Vote } from "./votes";

/** A score with an id and no user counts as a separate voter, because two such scores may be from different people. */
const getVoterKey = ({ userId, scoreId }: Vote): string => JSON.stringify(userId === null ? [null, scoreId] : [userId]);

/** Whether one is only a rating and the other only a comment, sent as two scores of different names. */
function areComplementary(a: Vote, b: Vote): boolean {
  const areTwoScores = a.score !== null && b.score !== null && a.score !== b.score;
  return areTwoScores && !(a.rating && b.rating) && !(a.comment && b.comment);
}

function mergeVotes(earlier: Vote | undefined, vote: Vote): Vote {
  if (!earlier || (earlier.score === null) !== (vote.score === null)) return vote;
  // Repeating the same rating keeps the earlier comment.
  if (vote.score === null)
    return vote.rating && vote.rating === earlier.rating ? { ...vote, comment: vote.comment ?? earlier.comment } : vote;
  if (vote.score === earlier.score) return vote;
  return { ...vote, rating: vote.rating ?? earlier.rating, comment: vote.comment ?? earlier.comment };
}

/** Reduces the `votes` on one answer to each voter's current one, newest first. Withdrawn votes are left out. */
export function getCurrentFeedback(votes: Vote[]): AnswerFeedback[] {
  const current = new Map<string, Vote>();
  let lastAnonymousKey = "";
  for (const vote of votes.toSorted((a, b) => a.at - b.at)) {
    const lastAnonymous = vote.userId === null ? current.get(lastAnonymousKey) : undefined;
    const key = lastAnonymous && areComplementary(lastAnonymous, vote) ? lastAnonymousKey : getVoterKey(vote);
    current.set(key, mergeVotes(current.get(key), vote));
    if (vote.userId === null) lastAnonymousKey = key;
  }
  return [...current.values()]
    .filter(({ rating, comment }) => rating ?? comment)
    .sort((a, b) => b.at - a.at)
    .map(({ rating, comment, userId, spanId, at }) => ({
      ...(spanId && { spanId }),
      rating,
      comment,
      userId,
      time: new Date(at).toISOString(),
    }));
}

/** The current feedback on `answer`, given all `votes` of its trace. */
export function getAnswerFeedback(votes: WithPinnedProject<Vote>[], answer: ScoreScope): AnswerFeedback[] {
  return getCurrentFeedback(votes.filter((vote) => isScoreVisible(answer, vote)));
}
