import {
  type Application,
  type CorpusAnswer,
  type CorpusQuestion,
  listDocumentIds,
  type Segment,
} from "./parse-application";

/** One answer of the corpus, while it is varied and before its chunks are sampled. */
export interface Draft extends CorpusAnswer {
  application: Application;
  question: CorpusQuestion;
  /** True once the answer differs from its author's, so that it may no longer obey the application's rules. */
  isRewritten: boolean;
}

/** The documents that segments follow (`d`) or contradict (`x`). */
export function listTaggedDocuments(segments: Segment[], prefixes: "d" | "dx"): string[] {
  return segments.flatMap(({ tag }) => (prefixes.includes(tag[0]!) ? listDocumentIds(tag) : []));
}

/** Whether the documents of one alternative of a `d` tag all satisfy `isAvailable`. */
export function isTagSupported(tag: string, isAvailable: (id: string) => boolean): boolean {
  return tag.split(",").some((alternative) => alternative.split("+").every(isAvailable));
}

/** Whether `answer` has no fault once the documents that `question` needs are present. */
export function isCorrect(question: CorpusQuestion, { violatedRuleId, segments }: CorpusAnswer): boolean {
  const usedIds = listTaggedDocuments(segments, "d");
  return (
    !violatedRuleId &&
    segments.every(({ tag }) => "dn".includes(tag[0]!)) &&
    usedIds.some((id) => question.needs.flat().includes(id)) &&
    !usedIds.some((id) => question.wrong.includes(id))
  );
}
