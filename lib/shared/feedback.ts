export type Rating = "up" | "down";

export interface AnswerFeedback {
  /** The span that the user named, if any. */
  spanId?: string;
  rating: Rating | null;
  comment: string | null;
  userId: string | null;
  time: string;
}

/** The rating and the comment that summarize an answer's feedback. A thumbs-down takes precedence in both. */
export function summarizeFeedback(feedback: AnswerFeedback[]): Pick<AnswerFeedback, "rating" | "comment"> {
  const filterByRating = (rating: Rating | null): AnswerFeedback[] =>
    feedback.filter((entry) => entry.rating === rating);
  const [down, unrated, up] = [filterByRating("down"), filterByRating(null), filterByRating("up")];
  const candidates = up.length < feedback.length ? [...down, ...unrated] : up;
  return {
    rating: (down[0] ?? up[0])?.rating ?? null,
    comment: candidates.find(({ comment }) => comment)?.comment ?? null,
  };
}
