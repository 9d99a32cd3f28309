import type { Answer } from "@/lib/assembly/answer";
import { computeShortHash } from "@/lib/assembly/chunk-keys";
import type { Fix } from "@/lib/diagnosis/lookup";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { listQuestionTurns } from "./embed-question";
import { quoteEarlierQuestions } from "./follow-up-context";
import type { PassageIndex } from "./search/passage-index";
import { assignTopicByTerms, listTopicTerms, type TermTopic } from "./term-topics";

export type Topic = TermTopic & Pick<Fix, "subject" | "context" | "embedding">;

const MAX_QUESTION_LENGTH = 120;

/**
 * Builds the part of a topic's fix that describes the answer's own question, so that erasing a user leaves none of their
 * words in other users' rows. The answer stays in the topic of `previousFix`. Without one, it is assigned to one of
 * `termTopics`, or to a topic of identical questions if those are not given because an embedding will follow.
 */
export function buildTopic(
  answer: Answer,
  passageIndex: PassageIndex,
  previousFix?: Fix,
  termTopics?: TermTopic[],
): Topic {
  const turns = listQuestionTurns(answer);
  const terms = listTopicTerms(answer, passageIndex);
  const subject = truncateLine(turns[0], MAX_QUESTION_LENGTH);
  const embedding = previousFix?.subject === subject ? previousFix.embedding : undefined;
  const initialContext = turns.length > 1 ? quoteEarlierQuestions(answer) : undefined;
  return {
    subject,
    // `embedTopic` replaces the context when it adds the embedding.
    context: embedding ? previousFix?.context : initialContext,
    terms,
    topic:
      previousFix?.topic ??
      (termTopics ? assignTopicByTerms(terms, passageIndex, termTopics) : computeShortHash(12, ...turns)),
    embedding,
  };
}
