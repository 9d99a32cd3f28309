import { upsertAnswer, selectAnswer, selectScoreScopes, type AnswerRow, type NewAnswerRow } from "@/db/answers";
import type { Db } from "@/db/db";
import { updateUnmatchedFeedback, selectVotes } from "@/db/feedback";
import { incrementRevision } from "@/db/settings";
import { isPlainRefusal } from "@/lib/diagnosis/cause-names";
import { formatCheckerId, isOtherModelVersion, MODEL_CHECKER } from "@/lib/diagnosis/checker-id";
import { getComplaintComment, hashComment } from "@/lib/diagnosis/complaint-comment";
import { isFailure } from "@/lib/diagnosis/diagnosis";
import { resolveCause } from "@/lib/diagnosis/resolve-cause";
import { isScoreVisible, type ScoreTarget } from "@/lib/ingest/scores/score-scope";
import { getAnswerFeedback } from "@/lib/ingest/scores/current-votes";
import type { WithPinnedProject } from "@/lib/ingest/scores/score";
import type { Vote } from "@/lib/ingest/scores/votes";
import { computeStoredCost } from "@/lib/pipeline/costs/prices-setting";
import { getUnannotatedInputs, loadCauseInputs } from "@/lib/pipeline/load-answer";
import { type AnswerFeedback, summarizeFeedback } from "@/lib/shared/feedback";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import { getCurrentCheckerId } from "@/lib/pipeline/models/current-checker";
import { UNDIAGNOSED, LEXICAL_CHECKER } from "@/lib/pipeline/views/filter";
import type { MeasuredRow } from "./analysis";
import { assignFix } from "./assign-fix";
import { hashComments, reindexAnswer } from "./search-text";

/** The model reads an answer once, and again when its version or the comment of the complaint changes. */
async function needsModel(db: Db, { project, diagnosis }: MeasuredRow, feedback: AnswerFeedback[]): Promise<boolean> {
  if (diagnosis?.checker !== MODEL_CHECKER) return diagnosis?.checker === LEXICAL_CHECKER;
  if (isOtherModelVersion(formatCheckerId(diagnosis), await getCurrentCheckerId(db, project))) return true;
  return diagnosis.commentHash !== hashComment(getComplaintComment(feedback));
}

type IncompleteRow = MeasuredRow &
  Pick<AnswerRow, "anchorSpanId" | "uses" | "lookup" | "rollupTokens"> &
  Partial<Pick<AnswerRow, "wordCause">>;

/** Completes `row` with its votes, review and judgement. Only the writer calls this, so none of them is stale. */
export async function buildAnswerRow(
  db: Db,
  row: IncompleteRow,
  traceVotes?: WithPinnedProject<Vote>[],
): Promise<NewAnswerRow> {
  return await completeAnswerRow(
    db,
    row,
    await loadCauseInputs(db, row, traceVotes && getAnswerFeedback(traceVotes, row)),
  );
}

/** Like `buildAnswerRow`, without its queries, for a trace that `selectAnnotatedTraceIds` omits. */
export async function buildUnannotatedRow(db: Db, row: IncompleteRow): Promise<NewAnswerRow> {
  return await completeAnswerRow(db, row, getUnannotatedInputs(row));
}

async function completeAnswerRow(
  db: Db,
  row: IncompleteRow,
  inputs: Awaited<ReturnType<typeof loadCauseInputs>>,
): Promise<NewAnswerRow> {
  const { feedback, review } = inputs;
  const { diagnosis, cause, basis, reason, flagged } = resolveCause(inputs);
  const { rating, comment } = summarizeFeedback(feedback);
  const hasComplaint = feedback.some((vote) => vote.rating !== "up");
  const wordCause = row.diagnosis?.checker === LEXICAL_CHECKER ? row.diagnosis.cause : (row.wordCause ?? UNDIAGNOSED);
  // Rates need a random order within each `wordCause`, so an earlier model version's result must not set the order.
  const isFlagged =
    row.diagnosis?.checker === MODEL_CHECKER ? wordCause !== UNDIAGNOSED && isFailure(wordCause) : flagged;
  const priorityClass = hasComplaint ? "complaints" : isFlagged || review ? "flagged" : "rest";
  return await assignFix(db, review, {
    ...row,
    modelPriority: (await needsModel(db, row, feedback)) ? priorityClass : null,
    cost: await computeStoredCost(db, row),
    cause: cause ?? UNDIAGNOSED,
    measured: row.diagnosis?.cause ?? UNDIAGNOSED,
    checker: row.diagnosis ? formatCheckerId(row.diagnosis) : UNSET_LABEL,
    wordCause,
    heard: review !== null || hasComplaint,
    basis,
    reason,
    outcome: diagnosis?.outcome ?? UNSET_LABEL,
    isPlainRefusal: isPlainRefusal(diagnosis),
    rating: rating ?? UNSET_LABEL,
    comment: comment && truncateLine(comment, 240),
    commentsHash: hashComments(inputs),
    flagged,
    reviewed: review !== null,
  });
}

async function rebuildRow(db: Db, id: string, traceVotes?: WithPinnedProject<Vote>[]): Promise<void> {
  const row = await selectAnswer(db, id);
  if (!row) return;
  const updatedRow = await buildAnswerRow(db, row, traceVotes);
  await upsertAnswer(db, updatedRow, row);
  if (updatedRow.commentsHash !== row.commentsHash) await reindexAnswer(db, updatedRow);
}

/** Updates one answer's row after a review or a judgement. */
export async function refreshAnswerRow(db: Db, id: string): Promise<void> {
  await rebuildRow(db, id);
  await incrementRevision(db);
}

/** Updates a trace's rows after a change of its votes. With `target`, updates only the rows that it matches. */
export async function refreshAnswerRows(db: Db, traceId: string, target?: ScoreTarget): Promise<void> {
  const scopes = await selectScoreScopes(db, traceId);
  const votes = await selectVotes(db, traceId);
  for (const scope of scopes) if (!target || isScoreVisible(scope, target)) await rebuildRow(db, scope.id, votes);
  await updateUnmatchedFeedback(db, traceId, votes, scopes);
  await incrementRevision(db);
}
