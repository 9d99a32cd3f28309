import { selectJudgement, selectJudgements } from "@/db/judge";
import { MAX_BACKLOG_ANSWERS, selectUnjudgedAnswers } from "@/db/judge-backlog";
import { authorizeAction, authorizeAnswer } from "@/lib/features/auth/authorize";
import { getLlmVersion } from "@/lib/diagnosis/llm/llm-diagnoser";
import { AppError } from "@/lib/shared/errors";
import { getSampleBound } from "@/lib/pipeline/judge/judge-setting";
import { getCallLimit, type JudgeState, readJudgeState } from "@/lib/pipeline/judge/judge-state";
import type { JudgeStatus, JudgementView } from "./responses";

const formatIsoTime = (timeMs: number): string => new Date(timeMs).toISOString();

function describeState({ state, row, setting }: JudgeState): string {
  const isReserving = row.calls >= getCallLimit(setting, false);
  return {
    off: "The judge is off.",
    no_model: "The judge requires an LLM URL and a model name.",
    connecting: "The judge is testing the connection to the model.",
    over_budget: `The daily limit of ${setting.dailyLimit} calls is reached. The judge resumes at midnight UTC.`,
    failing: `The last call failed. ${row.error} Next attempt no earlier than ${formatIsoTime(row.retryAt).slice(11, 19)} UTC.`,
    running: `The judge is running.${isReserving ? " The rest of today’s calls are reserved for complaints." : ""}`,
  }[state];
}

export async function getJudgeStatus(project: string): Promise<JudgeStatus> {
  const { db, reports } = await authorizeAction("read", project);
  const judge = await readJudgeState(db, project);
  const { state, row, setting, llm } = judge;
  const { count = 0, oldestTime } = llm ? await reports.summarizeBacklog(project) : {};
  const skipped = await selectJudgements(db, project, "skipped", 5);
  return {
    state,
    message: describeState(judge),
    version: llm ? getLlmVersion(llm.model) : null,
    lastSuccess: row.succeededAt ? formatIsoTime(row.succeededAt) : null,
    backlog: { answers: count, oldest: oldestTime ? formatIsoTime(oldestTime) : null },
    callsToday: row.calls,
    dailyLimit: setting.dailyLimit,
    skipped: skipped.map(({ answerId, errorMessage, at }) => ({
      id: answerId,
      why: errorMessage,
      time: formatIsoTime(at),
    })),
  };
}

/** Returns the judge's result for an answer, or the reason why there is none. */
export async function getJudgement(id: string): Promise<JudgementView | null> {
  const context = await authorizeAnswer("read", id);
  if (!context) return null;
  const { db, row } = context;
  const { state, errorMessage: why = null, result: opinion = null } = (await selectJudgement(db, row)) ?? {};
  if (state === "judged" || state === "skipped") return { state, why, opinion };
  const judge = await readJudgeState(db, row.project);
  if (!judge.llm) return { state: "off", why: describeState(judge), opinion };
  const waitingView: JudgementView = {
    state: "waiting",
    why: judge.state === "running" ? why : describeState(judge),
    opinion,
  };
  if (state) return waitingView;

  const isMember = {
    complaints: row.rating === "down" && !row.reviewed,
    flagged: row.flagged && !row.reviewed,
    unchecked: row.cause === "undetermined" && row.outcome === "unchecked",
    all: row.traceId.slice(-4) < getSampleBound(judge.setting),
  };
  const group = (["complaints", "flagged", "unchecked", "all"] as const).find((name) => isMember[name]);
  if (!group) {
    const reason = row.flagged
      ? "The answer is already reviewed."
      : "The answer is not flagged and has not been sampled.";
    return { state: "not_chosen", why: reason, opinion };
  }
  const unjudged = await selectUnjudgedAnswers(db, {
    project: row.project,
    group,
    version: getLlmVersion(judge.llm.model),
  });
  return unjudged.some((answer) => answer.id === row.id)
    ? waitingView
    : {
        state: "not_chosen",
        why: `The answer is not among the newest ${MAX_BACKLOG_ANSWERS} diagnosed answers.`,
        opinion,
      };
}

/** Puts an answer first in the judge's backlog, whether or not it was judged before. */
export async function requestJudgement(id: string): Promise<JudgementView | null> {
  const context = await authorizeAnswer("review", id);
  if (!context) return null;
  const judge = await readJudgeState(context.db, context.row.project);
  if (!judge.llm) throw new AppError("failed_precondition", describeState(judge));
  await context.writer.storeJudgement(context.row.id, { state: "asked", errorMessage: null, failureCount: 0 });
  return getJudgement(id);
}
