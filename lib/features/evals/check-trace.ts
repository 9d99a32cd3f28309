import { assembleLocatedAnswers } from "@/lib/assembly/assemble-answers";
import { analyseSpans } from "@/lib/diagnosis/analyse-spans";
import { getComplaintComment } from "@/lib/diagnosis/complaint-comment";
import type { Diagnoser } from "@/lib/diagnosis/diagnoser";
import { createUndeterminedDiagnosis, buildUndiagnosedAnswers } from "@/lib/diagnosis/undiagnosed";
import type { TraceData } from "@/lib/ingest/files/trace-exports/exported-span";
import { getAnswerFeedback, getCurrentFeedback } from "@/lib/ingest/scores/current-votes";
import { extractSpanScores } from "@/lib/ingest/scores/score";
import { buildScoreScopes, isScoreVisible } from "@/lib/ingest/scores/score-scope";
import { partitionScores } from "@/lib/ingest/scores/votes";
import { buildAnswerView } from "@/lib/pipeline/views/answer-view";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { LlmEndpointError, LlmReplyError } from "@/lib/shared/outbound/llm-errors";
import { getErrorMessage } from "@/lib/shared/text/error-message";

/** Diagnoses the answers of one trace with no database. `rowId` replaces the id of the answer. */
export async function checkTrace(
  { spans, scores }: TraceData,
  diagnoser: Diagnoser,
  teamRules: string[],
  rowId?: string | null,
): Promise<AnswerView[]> {
  const { votes, signals } = partitionScores([...spans.flatMap(extractSpanScores), ...scores]);
  const { answers } = await analyseSpans(
    spans,
    diagnoser,
    async (answer) => ({ ...answer, teamRules }),
    getComplaintComment(getCurrentFeedback(votes)),
  ).catch((error: unknown) => {
    if (error instanceof LlmEndpointError) throw error;
    if (!(error instanceof LlmReplyError))
      return buildUndiagnosedAnswers(spans, `the checker failed (${getErrorMessage(error)})`);
    const diagnosis = createUndeterminedDiagnosis(`The LLM returned no diagnosis. ${error.message}`);
    return { answers: assembleLocatedAnswers(spans).map((located) => ({ ...located, diagnosis })) };
  });
  const scoreScopes = buildScoreScopes(answers, spans);
  const unpinnedVotes = votes.map((vote) => ({ ...vote, pin: "" }));
  return answers.map(({ answer, diagnosis }, index) => {
    const scoreScope = scoreScopes[index]!;
    const ownSignals = signals.filter(({ spanId }) => isScoreVisible(scoreScope, { pin: "", spanId, at: Date.now() }));
    const scored = { ...answer, teamRules, id: rowId ?? answer.id, signals: [...answer.signals, ...ownSignals] };
    return buildAnswerView(scored, { measured: diagnosis, feedback: getAnswerFeedback(unpinnedVotes, scoreScope) });
  });
}
