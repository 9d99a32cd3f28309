import { selectAnswer } from "@/db/answers";
import { selectChunks } from "@/db/chunks";
import type { Db } from "@/db/db";
import { upsertJudge } from "@/db/judge";
import {
  deleteReplay,
  endGroupReplay,
  enqueueReplay,
  insertReplay,
  type ReplayRow,
  selectReplay,
  updateReplay,
} from "@/db/replays";
import { selectStaleQuoteReplayIds } from "@/db/stale-quotes";
import { decideOutcome } from "@/lib/diagnosis/replay/decide-outcome";
import { readJudgeState } from "@/lib/pipeline/judge/judge-state";
import { refreshAnswerRows } from "@/lib/pipeline/traces/answer-rows";
import { LEXICAL_CHECKER } from "@/lib/pipeline/views/filter";
import { REPLAY_ARMS, type ReplayRun } from "@/lib/pipeline/views/replay";

/** Omits a row whose answer or quoted chunk has been deleted since it was planned. */
async function storeReplays(db: Db, rows: ReplayRow[]): Promise<void> {
  for (const row of rows) {
    const isQuoteDeleted = row.quoted && (await selectChunks(db, row.project, [row.quoted])).length === 0;
    if (!isQuoteDeleted && (await selectAnswer(db, row.answerId))) await insertReplay(db, row);
  }
}

/** Counts a call against the project's daily limit before it is made. The scripted writer's calls are free. */
async function spendReplayCall(db: Db, id: string): Promise<"allowed" | "ended" | "over_budget"> {
  const replay = await selectReplay(db, id);
  if (replay?.state !== "running") return "ended";
  if (replay.plan.isScripted) return "allowed";
  const { row, setting } = await readJudgeState(db, replay.project);
  if (row.calls >= setting.dailyLimit) return "over_budget";
  await upsertJudge(db, { ...row, calls: row.calls + 1 });
  return "allowed";
}

function getNextState({ runCount, groupReplayId }: ReplayRow, runs: ReplayRun[]): Partial<ReplayRow> {
  if (runs.length < REPLAY_ARMS.length * runCount) return { state: "running" };
  if (runs.some(({ grade }) => !grade)) return { state: "grading" };
  if (groupReplayId) return { state: "done" };
  const [control = [], candidate = []] = REPLAY_ARMS.map((arm) =>
    runs.filter((run) => run.arm === arm).map(({ text, grade }) => ({ text, verdict: grade!.verdict })),
  );
  const result = decideOutcome(control, candidate);
  return typeof result === "number" ? { state: "running", runCount: result } : { state: "done", outcome: result };
}

/** Adds or replaces `run`, and advances the replay. It is ignored unless `checker` is still the replay's diagnoser. */
async function storeReplayRun(db: Db, id: string, checker: string, run: ReplayRun): Promise<void> {
  const replay = await selectReplay(db, id);
  if (replay?.checker !== checker || !["running", "grading"].includes(replay.state)) return;
  const otherRuns = replay.runs.filter(({ arm, index }) => arm !== run.arm || index !== run.index);
  const runs = [...otherRuns, run].sort((a, b) => a.index - b.index);
  const nextState = getNextState(replay, runs);
  await updateReplay(db, id, { runs, ...nextState });
  if (replay.state === "grading" && nextState.state === "running") await enqueueReplay(db, replay);
  if (nextState.outcome && replay.provableCause) await refreshAnswerRows(db, replay.traceId);
}

/** With `isEndpointFailure`, the rest of the replay's group fails too. */
async function failReplay(db: Db, id: string, error: string, isEndpointFailure: boolean): Promise<void> {
  const replay = await selectReplay(db, id);
  if (replay?.state !== "running") return;
  await updateReplay(db, id, { state: "failed", error });
  if (isEndpointFailure && replay.groupReplayId)
    await endGroupReplay(db, replay.groupReplayId, { state: "failed", error });
}

/** Has the word checker grade all the runs of a replay that is waiting for the local model. */
async function regradeReplay(db: Db, id: string): Promise<void> {
  const replay = await selectReplay(db, id);
  if (replay?.state !== "grading") return;
  const runs = replay.runs.map((run) => ({ ...run, grade: null }));
  await updateReplay(db, id, { state: "running", checker: LEXICAL_CHECKER, runs });
  await enqueueReplay(db, replay);
}

async function deleteStaleQuoteReplays(db: Db): Promise<void> {
  for (const id of await selectStaleQuoteReplayIds(db)) {
    await deleteReplay(db, id);
    await refreshAnswerRows(db, id.slice(0, 32));
  }
}

export const replayWrites = {
  storeReplays,
  spendReplayCall,
  storeReplayRun,
  failReplay,
  regradeReplay,
  endGroupReplay,
  deleteStaleQuoteReplays,
};
