import { hash } from "node:crypto";
import type { AnswerRow } from "@/db/answers";
import { buildMetadataToken } from "@/db/attribute-filter";
import type { Db } from "@/db/db";
import { selectQuarantinedTrace } from "@/db/quarantine";
import { indexWords, unindexWords } from "@/db/search";
import type { Answer } from "@/lib/assembly/answer";
import { buildUsageTokens } from "@/lib/diagnosis/chunk-usage";
import type { Review } from "@/lib/diagnosis/review";
import { loadAnswer, loadCauseInputs } from "@/lib/pipeline/load-answer";
import { listMetadataEntries } from "@/lib/pipeline/views/metadata";
import type { AnswerFeedback } from "@/lib/shared/feedback";

interface CommentSources {
  feedback: AnswerFeedback[];
  review: Review | null;
}

/** The part of an answer's search text that follows from its spans alone. */
export function buildAnswerWords({ question, answer, metadata }: Answer): string {
  const tokens = listMetadataEntries(metadata).flatMap(({ key, value, isFilterable }) =>
    isFilterable ? buildMetadataToken(key, value) : [],
  );
  return [question, answer, ...tokens].join("\n");
}

function joinComments({ feedback, review }: CommentSources): string {
  return [...feedback.map(({ comment }) => comment), review?.note].filter(Boolean).join("\n");
}

/** The value of `answers.commentsHash`. */
export function hashComments(sources: CommentSources): string | null {
  const comments = joinComments(sources);
  return comments ? hash("sha256", comments).slice(0, 16) : null;
}

/** The text to index for `row`. `answerWords` is the result of `buildAnswerWords`. */
export async function loadSearchText(db: Db, row: AnswerRow, answerWords: string): Promise<string> {
  const comments = row.commentsHash === null ? "" : joinComments(await loadCauseInputs(db, row));
  return `${comments}\n${answerWords}${buildUsageTokens(row.uses)}`;
}

/** Indexes `row` again. The index stores no text and cannot update part of a row, so this assembles the answer. */
export async function reindexAnswer(db: Db, row: AnswerRow): Promise<void> {
  // Such a trace would crash or hang this thread, as it did the analysis.
  const isUnreadable = ((await selectQuarantinedTrace(db, row.traceId))?.failureCount ?? 0) > 1;
  const loaded = isUnreadable ? undefined : await loadAnswer(db, row);
  const words = await loadSearchText(db, row, loaded ? buildAnswerWords(loaded.answer) : (row.question ?? ""));
  await unindexWords(db, [row]);
  await indexWords(db, [{ ...row, words }]);
}
