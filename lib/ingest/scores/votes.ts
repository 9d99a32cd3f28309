import type { AnswerSignal } from "@/lib/assembly/answer";
import { interpretCheckResult, normalizeIdentifier } from "@/lib/assembly/extraction/polarity";
import type { Rating } from "@/lib/shared/feedback";
import { selectCurrentScores, type Score } from "./score";
import { DEFAULT_SCORE_RULES, parseVoteRule, type ScoreRules } from "./score-rules";

/** One user's rating or comment on one answer. */
export interface Vote {
  traceId: string;
  /** The span that the user named. The vote counts for the whole answer that has this span. */
  spanId: string | null;
  /** The name of the score that it was read from; null when it was posted as a vote. */
  score: string | null;
  /** The id of that score, where it has one and no user. */
  scoreId: string | null;
  rating: Rating | null;
  comment: string | null;
  userId: string | null;
  /** Milliseconds since the epoch. A user's latest vote on an answer is the current one. */
  at: number;
}

// Automated judges use the same endpoints, with names such as `user_frustration`, so every word of the name must match
// one of these patterns.
const VOTE_WORD = /^(?:feedback|thumbs?|thumbs(?:up|down)|(?:up|down)?votes?|(?:dis)?liked?|stars?|csat|reaction)$/;
const USER_WORD = /^(?:(?:end)?users?|customer|visitor)$/;
const OTHER_WORD =
  /^(?:end|human|explicit|up|down|or|rating|score|satisfaction|satisfied|helpful|was|is|this|answer|response|message|chat|comment|text)$/;
const THUMB = /^(?:thumbs?.?(?:up|down)|👍|👎)$/iu;
const DOWN = /^(?:thumbs?.?)?(?:down|negative|bad|dislike|(?:un|not.?)helpful|👎)$/iu;
const UP = /^(?:thumbs?.?)?(?:up|positive|good|like|helpful|👍)$/iu;

function isUserScore({ name, by, label }: Score): boolean {
  const words = normalizeIdentifier(name).split(" ");
  const areAllWordsKnown = words.every((word) => VOTE_WORD.test(word) || USER_WORD.test(word) || OTHER_WORD.test(word));
  if (areAllWordsKnown && (by === "human" || words.some((word) => VOTE_WORD.test(word) || USER_WORD.test(word))))
    return true;
  return (
    THUMB.test(label ?? "") ||
    (by === "human" && !/sentiment|tone/i.test(name) && [UP, DOWN].some((word) => word.test(label ?? "")))
  );
}

function inferRating({ name, label, value }: Score): Rating | null {
  if (DOWN.test(label ?? "")) return "down";
  if (UP.test(label ?? "")) return "up";
  const words = normalizeIdentifier(name);
  const scoreValue = value ?? (label === null ? null : interpretCheckResult("", label));
  if (scoreValue === null) return null;
  if (/down|dislike/.test(words) && !/up/.test(words)) return scoreValue ? "down" : null;
  if (typeof scoreValue === "boolean") return scoreValue ? "up" : "down";
  // 1 is the best value on a thumbs scale and the worst on a star scale. A plain "rating" may be either.
  if (scoreValue === 1)
    return /star|csat/.test(words) ? "down" : /rating|satisfaction/.test(words) && !/thumb/.test(words) ? null : "up";
  const midpoint = scoreValue < 1 ? 0.5 : 3;
  return scoreValue === midpoint || scoreValue > 5 ? null : scoreValue < midpoint ? "down" : "up";
}

/** Returns undefined if `score` is not a vote, and null if it is a vote with no rating. */
function resolveRating(score: Score, { votes, signals }: ScoreRules): Rating | null | undefined {
  const isScoreName = (name: string): boolean => name.toLowerCase() === score.name.toLowerCase();
  if (score.by === "machine" || typeof score.documentIndex === "number" || signals.some(isScoreName)) return undefined;
  const rules = votes.flatMap((line) => parseVoteRule(line) ?? []).filter(({ name }) => isScoreName(name));
  if (!rules.length) return isUserScore(score) ? inferRating(score) : undefined;
  if (score.value === null && score.label === null) return null;
  return rules.some((rule) => rule.isDown(score)) ? "down" : "up";
}

function formatSignalName({ name, sessionId, documentIndex }: Score): string {
  if (typeof documentIndex === "number") return `${name} (document ${documentIndex + 1})`;
  return sessionId ? `${name} (session)` : name;
}

/** Separates user votes from automated judges' signals. A score with only a comment is a vote with no rating. */
export function partitionScores(
  scores: Score[],
  rules = DEFAULT_SCORE_RULES,
): { votes: Vote[]; signals: AnswerSignal[] } {
  const votes: Vote[] = [];
  const signals: AnswerSignal[] = [];
  for (const score of selectCurrentScores(scores)) {
    const { traceId, spanId, id, name, comment, userId, at } = score;
    const rating = resolveRating(score, rules);
    const value = score.label ?? score.value;
    if (!rating && value !== null)
      signals.push({
        name: formatSignalName(score),
        value,
        passed: interpretCheckResult(name, value),
        stage: null,
        spanId,
      });
    if (rating === undefined || !(rating ?? comment)) continue;
    votes.push({ traceId, spanId, score: name, scoreId: userId === null ? id : null, rating, comment, userId, at });
  }
  return { votes, signals };
}
