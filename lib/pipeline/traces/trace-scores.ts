import type { Db } from "@/db/db";
import { readSetting } from "@/db/project-settings";
import type { AnswerSignal } from "@/lib/assembly/answer";
import type { PackedResource } from "@/lib/ingest/otlp/pack-batch";
import { createResponseKey, createPlaceholderTraceId } from "@/lib/ingest/otlp/placeholder-ids";
import { isScoreVisible, type ScoreScope } from "@/lib/ingest/scores/score-scope";
import { mapResponseIds } from "@/lib/ingest/scores/response-ids";
import type { WithPinnedProject } from "@/lib/ingest/scores/score";
import { packScores } from "@/lib/ingest/scores/score-batch";
import { DEFAULT_SCORE_RULES, SCORE_RULES_SETTING } from "@/lib/ingest/scores/score-rules";
import { partitionScores, type Vote } from "@/lib/ingest/scores/votes";
import type { LoadedTrace, StoredScore } from "./load-trace";

export interface TraceVotes {
  /** Null if the trace has no score, which is the common case. */
  votes: WithPinnedProject<Vote>[] | null;
  /** The scores in its spans that target other traces. */
  linked: PackedResource[];
  /** The scores that target this trace. */
  scores: StoredScore[];
}

/**
 * The scores of a trace, with each response id resolved to its span. An evaluator may emit its event inside a trace of
 * its own, so a response id that is unknown here is looked up in other traces, unless the answers here record none.
 */
function resolveScores(traceId: string, trace: LoadedTrace, hasAnswer: boolean): StoredScore[] {
  const { scores } = trace;
  if (trace.spans.length === 0 || !scores.some(({ responseId }) => responseId)) return scores;
  const spanIds = mapResponseIds(trace.spans);
  return scores.map((score) => {
    if (!score.responseId || score.traceId !== traceId) return score;
    const spanId = spanIds.get(score.responseId);
    if (spanId) return { ...score, spanId };
    if (hasAnswer && spanIds.size === 0) return score;
    return { ...score, traceId: createPlaceholderTraceId(createResponseKey(score.responseId)), spanId: null };
  });
}

/**
 * Extracts the votes from a trace's scores, using the score rules of the sender's pinned project, or else of the
 * trace's primary project.
 */
export async function extractTraceVotes(
  db: Db,
  traceId: string,
  trace: LoadedTrace,
  answers: ScoreScope[],
): Promise<TraceVotes> {
  const allScores = resolveScores(traceId, trace, answers.length > 0);
  const primaryProject = answers.find(({ isSecondary }) => !isSecondary)?.project;
  const votes: WithPinnedProject<Vote>[] = [];
  const linked: PackedResource[] = [];
  for (const [pin, scores] of Map.groupBy(allScores, (score) => score.pin)) {
    const project = pin || primaryProject;
    const rules = project === undefined ? DEFAULT_SCORE_RULES : await readSetting(db, project, SCORE_RULES_SETTING);
    const targetedScores = scores.filter((score) => score.traceId === traceId);
    const foreignScores = scores.filter((score) => score.traceId !== traceId);
    votes.push(...partitionScores(targetedScores, rules).votes.map((vote) => ({ ...vote, pin })));
    linked.push(...packScores(foreignScores, pin));
  }
  return {
    votes: allScores.length || trace.fragments.some(({ isLog }) => isLog) ? votes : null,
    linked,
    scores: allScores.filter((score) => score.traceId === traceId),
  };
}

/** Extracts the scores of `answer` that are not votes. */
export async function extractAnswerSignals(
  db: Db,
  answer: ScoreScope & { traceId: string },
  trace: LoadedTrace,
): Promise<AnswerSignal[]> {
  const targetedScores = resolveScores(answer.traceId, trace, true).filter(
    (score) => score.traceId === answer.traceId && isScoreVisible(answer, score),
  );
  return targetedScores.length
    ? partitionScores(targetedScores, await readSetting(db, answer.project, SCORE_RULES_SETTING)).signals
    : [];
}
