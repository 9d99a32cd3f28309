import { type AnswerRow, selectAnswer } from "@/db/answers";
import type { JobRow } from "@/db/jobs";
import { selectCachedPrediction, selectJudgement } from "@/db/judge";
import { JUDGE_PRIORITY } from "@/db/judge-jobs";
import { getSetting } from "@/db/settings";
import type { Answer } from "@/lib/assembly/answer";
import type { Prediction } from "@/lib/diagnosis/diagnoser";
import { getLlmVersion, hashLlmInput } from "@/lib/diagnosis/llm/llm-diagnoser";
import { isFullyRecorded } from "@/lib/diagnosis/sources";
import { loadAnswer } from "@/lib/pipeline/load-answer";
import { LlmEndpointError } from "@/lib/shared/outbound/llm-errors";
import type { JobContext } from "@/lib/server/job";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { buildJudgement, NO_PREDICTION } from "./build-judgement";
import { type ActiveJudge, getCallLimit } from "./judge-state";
import { openLlmDiagnoser } from "./open-llm-diagnoser";
import type { JudgementUpdate } from "./store-judgement";

class CallDeniedError extends Error {}

/** An answer whose call fails this often, though the endpoint passes its test each time, is skipped. */
const MAX_FAILURE_COUNT = 3;

/** By project, endpoint and input hash, so that identical answers share one call. */
const pendingPredictions = new Map<string, Promise<Prediction>>();

function findSkipReason(answer: Answer, { diagnosis }: AnswerRow): string | undefined {
  if (!answer.answer?.trim() || !diagnosis) return "There is no answer to judge.";
  if (diagnosis.cause === "route") return "The cause is routing, which the judge cannot evaluate.";
  if (diagnosis.outcome === "checker_failed") return diagnosis.reason;
  return isFullyRecorded(answer) ? undefined : "The trace does not record the model’s full context.";
}

export async function requestPrediction(
  { writer, signal }: JobContext,
  { row: { project }, setting, llm, llmDigest }: ActiveJudge,
  answer: Answer,
  isUrgent: boolean,
): Promise<Prediction> {
  async function beforeRequest(): Promise<void> {
    if (!(await writer.reserveJudgeCall(project, llmDigest, getCallLimit(setting, isUrgent))))
      throw new CallDeniedError();
  }
  try {
    const prediction = await openLlmDiagnoser(llm, { signal, maxRetries: 0, beforeRequest }).predict(answer);
    await writer.storeJudgeOutcome(project, llmDigest, { kind: "judged" });
    return prediction;
  } catch (error) {
    if (signal.aborted || error instanceof CallDeniedError) throw error;
    await writer.storeJudgeOutcome(project, llmDigest, {
      error: getErrorMessage(error),
      ...(error instanceof LlmEndpointError
        ? { kind: "unavailable", retryAfterMs: error.response.retryAfterMs }
        : { kind: "bad_reply" }),
    });
    throw error;
  }
}

/** Judges one answer and stores the result. An answer that is already done costs no call. */
export async function judgeAnswer(
  context: JobContext,
  judge: ActiveJudge,
  { id, priority }: JobRow,
): Promise<"done" | "denied" | "unavailable"> {
  const { db, writer, signal } = context;
  const isUrgent = priority <= JUDGE_PRIORITY.complaint;
  const isSampled = priority === JUDGE_PRIORITY.sample;
  const version = getLlmVersion(judge.llm.model);
  const reanalyses = await getSetting(db, "reanalyses");
  const row = await selectAnswer(db, id);
  const previous = row && (await selectJudgement(db, row));
  const isSameVersion = previous?.version === version;
  const storeResult = async (update: JudgementUpdate): Promise<"done"> => {
    const sample = { isSampled: isSampled || (isSameVersion && previous.isSampled) };
    await writer.storeJudgement(id, { errorMessage: null, failureCount: 0, version, ...sample, ...update });
    return "done";
  };
  const skipAnswer = (reason: string): Promise<"done"> =>
    storeResult({ ...NO_PREDICTION, state: "skipped", errorMessage: reason });

  if (isSameVersion && (previous.state === "judged" || previous.state === "skipped")) {
    if (isSampled && !previous.isSampled) await writer.storeJudgement(id, { isSampled });
    return "done";
  }
  const answer = row && (await loadAnswer(db, row))?.answer;
  if (!answer) return skipAnswer("The answer is no longer in its trace.");
  const skipReason = findSkipReason(answer, row);
  if (skipReason) return skipAnswer(skipReason);

  const digest = hashLlmInput(answer);
  const wasRequested = previous?.state === "asked";
  const pendingKey = JSON.stringify([row.project, judge.llmDigest, digest]);
  const getPrediction = async (): Promise<Prediction> =>
    (!wasRequested && (await selectCachedPrediction(db, { project: row.project, digest, version }))) ||
    requestPrediction(context, judge, answer, isUrgent);
  try {
    const prediction = await pendingPredictions.getOrInsertComputed(pendingKey, getPrediction);
    const judgement = buildJudgement(answer, prediction, { model: judge.llm.model, version });
    return await storeResult({ ...judgement, digest, basis: { revision: row.revision, reanalyses } });
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof CallDeniedError) return "denied";
    const reason = getErrorMessage(error);
    if (!(error instanceof LlmEndpointError)) return await skipAnswer(reason);
    const isOwnFailure = error.isTransient && error.response.httpStatus !== 429;
    const failureCount = (previous?.failureCount ?? 0) + Number(isOwnFailure);
    if (failureCount >= MAX_FAILURE_COUNT) await skipAnswer(reason);
    else
      await writer.storeJudgement(id, { state: wasRequested ? "asked" : "retry", errorMessage: reason, failureCount });
    return "unavailable";
  } finally {
    pendingPredictions.delete(pendingKey);
  }
}
