import { hasModelProcess } from "@/db/model-locks";
import { readSetting } from "@/db/project-settings";
import { type ReplayRow, selectReplay, selectUngradedReplays } from "@/db/replays";
import { areModelsDisabled } from "@/lib/diagnosis/model/models-state";
import type { Job, JobContext, JobHandler } from "@/lib/server/job";
import { AppError } from "@/lib/shared/errors";
import { LlmEndpointError } from "@/lib/shared/outbound/llm-errors";
import { llmSetting, resolveLlm } from "@/lib/shared/outbound/llm-setting";
import { logError } from "@/lib/shared/telemetry/log";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { advanceReplay } from "./advance-replay";

/** If the local model grades no run for this long, the word checker grades the waiting replays. */
const GRADING_TIMEOUT_MS = 5 * 60_000;
const startTime = Date.now();

async function advanceAtEndpoint(context: JobContext, replay: ReplayRow): Promise<void> {
  const setting = await readSetting(context.db, replay.project, llmSetting);
  if (replay.plan.isScripted) {
    using endpoint = await (await import("@/examples/help-centre/scripted/endpoint")).startScriptedEndpoint();
    const { timeoutSeconds } = setting;
    return await advanceReplay(context, replay, { url: endpoint.url, model: replay.plan.model, timeoutSeconds });
  }
  const llm = resolveLlm(setting);
  if (!llm) throw new LlmEndpointError("The project no longer has an LLM endpoint.");
  await advanceReplay(context, replay, llm);
}

/** A project runs one replay at a time, so that its limit on concurrent LLM calls holds. */
export const replayHandler: JobHandler = {
  async run(context, { id }) {
    const replay = await selectReplay(context.db, id);
    if (replay?.state !== "running") return false;
    await advanceAtEndpoint(context, replay).catch((error: unknown) => {
      context.signal.throwIfAborted();
      if (!(error instanceof AppError)) logError("replay failed", error, { replayId: id });
      return context.writer.failReplay(id, getErrorMessage(error), error instanceof LlmEndpointError);
    });
    return true;
  },
};

export const gradingTimeoutJob: Job = {
  name: "grading timeout",
  everyMs: 1000,
  async run({ db, writer }) {
    const waitingReplays = await selectUngradedReplays(db);
    const lastProgressTime = Math.max(startTime, ...waitingReplays.map(({ updatedAt }) => updatedAt));
    const hasNoModel = waitingReplays.length > 0 && areModelsDisabled() && !(await hasModelProcess(db));
    if (hasNoModel || Date.now() - lastProgressTime > GRADING_TIMEOUT_MS)
      for (const { id } of waitingReplays) await writer.regradeReplay(id);
  },
};
