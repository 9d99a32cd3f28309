import { selectInputDigests } from "@/db/answers";
import type { Db } from "@/db/db";
import { selectSpanIds } from "@/db/fragments";
import type { QuarantinedTrace } from "@/db/quarantine";
import type { Answer } from "@/lib/assembly/answer";
import { diagnoseIfFinished } from "@/lib/diagnosis/analyse-spans";
import { packChunkUsage } from "@/lib/diagnosis/chunk-usage";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { createSkippedDiagnosis } from "@/lib/diagnosis/undiagnosed";
import { isExportedRecord } from "@/lib/ingest/files/export-format";
import { mapResponseIds } from "@/lib/ingest/scores/response-ids";
import { logError } from "@/lib/shared/telemetry/log";
import { truncateLine } from "@/lib/shared/text/clean-text";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import { ANALYSIS_VERSION, MAX_ROW_QUESTION_LENGTH, type AnalysedAnswer, type AnalysisResult } from "./traces/analysis";
import { assembleTrace, type AnswerInput } from "./traces/assemble-trace";
import { attachTeamRules } from "./traces/attach-team-rules";
import { findStandaloneCall, listPipelineCalls } from "./traces/duplicate-calls";
import { loadTrace } from "./traces/load-trace";
import { buildAnswerWords } from "./traces/search-text";
import { advanceWindow, assembleWindow, hasSessionWindow } from "./traces/session-window";
import { UNKNOWN_AMOUNT } from "./views/cost";

const MAX_DURATION_MS = 86_400_000;

/** An imported row has a duration of 0, and a span with an unset clock has an implausibly long one. */
function toStoredDuration(durationMs: number): number {
  return durationMs > 0 && durationMs <= MAX_DURATION_MS ? Math.round(durationMs * 1000) : UNKNOWN_AMOUNT;
}

async function buildFailedAnalysis(db: Db, traceId: string): Promise<AnalysisResult> {
  return { traceId, revision: (await selectSpanIds(db, traceId)).length, answers: null, votes: null, linked: [] };
}

function buildAnalysedAnswer(input: AnswerInput, diagnosis: Diagnosis | null, revision: number): AnalysedAnswer {
  const { answer, location, scope, at, source, inputDigest } = input;
  const { uses, passages } = packChunkUsage(answer, diagnosis);
  return {
    location,
    hasRetrievalStage: answer.stages.some(({ kind }) => kind === "retrieve"),
    uses,
    passages,
    words: buildAnswerWords(answer),
    row: {
      traceId: answer.traceId,
      id: answer.id,
      at,
      revision,
      version: ANALYSIS_VERSION,
      question: answer.question && truncateLine(answer.question, MAX_ROW_QUESTION_LENGTH),
      sessionId: answer.sessionId,
      userId: answer.userId,
      hasGroundTruth: answer.expected.chunks.length > 0 || answer.expected.route !== null,
      diagnosis,
      environment: answer.environment ?? UNSET_LABEL,
      release: answer.release ?? UNSET_LABEL,
      route: answer.route ?? UNSET_LABEL,
      promptVersion: answer.promptVersion ?? UNSET_LABEL,
      model: answer.model ?? UNSET_LABEL,
      durationUs: toStoredDuration(answer.durationMs),
      usage: answer.usage,
      source,
      inputDigest,
      ...scope,
    },
  };
}

async function runFirstPass(db: Db, answer: Answer): Promise<Diagnosis | null> {
  try {
    return await diagnoseIfFinished(answer, undefined, (finished) => attachTeamRules(db, finished));
  } catch (error) {
    logError("diagnosis failed", error, { traceId: answer.traceId });
    return createSkippedDiagnosis("it threw an error");
  }
}

async function loadStoredDigests(db: Db, traceId: string): Promise<Set<string | null>> {
  return new Set((await selectInputDigests(db, traceId)).flatMap(({ inputDigest }) => inputDigest ?? []));
}

/**
 * Assembles a trace, and diagnoses the answers whose inputs differ from those of their stored rows. `reanalyses` is the
 * current value of that setting.
 */
export async function analyseTrace(
  db: Db,
  traceId: string,
  quarantine?: QuarantinedTrace,
  reanalyses?: number,
): Promise<AnalysisResult> {
  try {
    if (quarantine && quarantine.failureCount > 1) return await buildFailedAnalysis(db, traceId);
    const settings = JSON.stringify([ANALYSIS_VERSION, reanalyses, quarantine?.reason]);
    let storedDigests = hasSessionWindow(traceId) ? await loadStoredDigests(db, traceId) : undefined;
    const windowed = storedDigests && (await assembleWindow(db, traceId, settings, storedDigests));
    const trace = windowed?.trace ?? (await loadTrace(db, traceId));
    const revision = trace.fragments.at(-1)?.seq ?? 0;
    const standaloneCalls = quarantine ? undefined : await findStandaloneCall(db, trace.spans);
    const assembled =
      windowed ?? (await assembleTrace(db, traceId, trace, standaloneCalls?.copy ? [] : trace.spans, settings));
    const { inputs, spans, votes, linked } = assembled;
    storedDigests ??= inputs.length > 1 ? await loadStoredDigests(db, traceId) : new Set();

    const { changed = [], unchanged = [] } = Object.groupBy(inputs, ({ inputDigest }) =>
      storedDigests.has(inputDigest) ? "unchanged" : "changed",
    );
    const unchangedTurns = [...(windowed?.window.settledTurns ?? []), ...unchanged];
    const unchangedSpanIds = new Set(unchanged.flatMap(({ location }) => location.spanIds));
    for (const { location } of changed) for (const spanId of location.spanIds) unchangedSpanIds.delete(spanId);
    const changedSpans = spans.filter(
      ({ spanId }) => !unchangedSpanIds.has(spanId) && !windowed?.window.settledSpans.has(spanId),
    );
    advanceWindow(traceId, assembled, settings, storedDigests);

    const answers: AnalysedAnswer[] = [];
    for (const input of changed) {
      const diagnosis = quarantine ? createSkippedDiagnosis(quarantine.reason) : await runFirstPass(db, input.answer);
      answers.push(buildAnalysedAnswer(input, diagnosis, revision));
    }
    return {
      traceId,
      revision,
      answers,
      unchangedDigests: unchangedTurns.map(({ inputDigest }) => inputDigest!),
      changedSpanIds: unchangedTurns.length > 0 ? changedSpans.map(({ spanId }) => spanId) : undefined,
      votes,
      linked,
      calls: quarantine ? undefined : (standaloneCalls ?? listPipelineCalls(changedSpans)),
      origins: changed.flatMap(({ answer: { project, metadata } }) =>
        isExportedRecord(metadata) ? { project, id: metadata.answerId } : [],
      ),
      responseIds: [...mapResponseIds(changedSpans).keys()],
    };
  } catch (error) {
    // One trace must not block the queue. Its spans stay stored, and the next analysis version retries it.
    logError("trace analysis failed", error, { traceId });
    return buildFailedAnalysis(db, traceId);
  }
}
