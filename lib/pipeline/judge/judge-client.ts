import type { JobRow } from "@/db/jobs";
import { concurrencySchema, readEnvironmentLlm } from "@/lib/shared/outbound/llm-setting";
import { LlmEndpointError } from "@/lib/shared/outbound/llm-errors";
import type { JobContext } from "@/lib/server/job";
import { logError } from "@/lib/shared/telemetry/log";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { removeCachedItem } from "./backlog";
import { judgeAnswer } from "./judge-answer";
import type { ActiveJudge } from "./judge-state";
import type { JudgeOutcome } from "./store-judgement";
import { testConnection } from "./test-connection";

export interface JudgeClient {
  llmDigest: string;
  /** Resumes calls if `judge` is running, and otherwise tests the endpoint when a test is due. */
  update(judge: ActiveJudge): void;
  /** 0 from a failed or denied call until the next `update`. */
  getConcurrency(): number;
  /** Resolves to true if `job` must run again. */
  runJob(job: JobRow): Promise<boolean>;
  /** Cancels the calls in flight. */
  close(): void;
}

/** After a failure the concurrency is halved, and each success adds this much. */
const CONCURRENCY_INCREMENT = 0.05;

/** Makes one project's calls to its endpoint, and adapts their concurrency to the endpoint's failures. */
export function createJudgeClient(jobContext: JobContext, initialJudge: ActiveJudge): JudgeClient {
  const { llm, llmDigest } = initialJudge;
  const { project } = initialJudge.row;
  const controller = new AbortController();
  const signal = AbortSignal.any([jobContext.signal, controller.signal]);
  let judge = initialJudge;
  let concurrencyLimit = Infinity;
  let isPaused = true;
  let isTesting = false;

  function getConcurrencyLimit(): number {
    const maximum = concurrencySchema.parse(judge.setting.concurrency ?? readEnvironmentLlm()?.concurrency);
    return Math.min(concurrencyLimit, maximum);
  }

  async function runJob(job: JobRow): Promise<boolean> {
    const result = await judgeAnswer({ ...jobContext, signal }, judge, job).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (result === "done") {
      concurrencyLimit += CONCURRENCY_INCREMENT;
      removeCachedItem(job.id);
      return false;
    }
    isPaused = true;
    if (result === "unavailable") concurrencyLimit = Math.max(1, getConcurrencyLimit() / 2);
    return true;
  }

  async function verifyEndpoint(): Promise<void> {
    let outcome: JudgeOutcome = { kind: "verified" };
    try {
      await testConnection(llm, signal);
    } catch (error) {
      if (signal.aborted) return;
      const retryAfterMs = error instanceof LlmEndpointError ? error.response.retryAfterMs : undefined;
      outcome = { kind: "unavailable", error: getErrorMessage(error), retryAfterMs };
    }
    await jobContext.writer.storeJudgeOutcome(project, llmDigest, outcome);
  }

  function updateJudge(latestJudge: ActiveJudge): void {
    judge = latestJudge;
    const { state, row } = judge;
    isPaused = state !== "running";
    if (isTesting || !(state === "connecting" || (state === "failing" && row.retryAt <= Date.now()))) return;
    isTesting = true;
    void verifyEndpoint()
      .catch((error: unknown) => logError("judge connection test failed", error, { project }))
      .finally(() => (isTesting = false));
  }

  return {
    llmDigest,
    update: updateJudge,
    getConcurrency: () => (isPaused ? 0 : Math.floor(getConcurrencyLimit())),
    runJob,
    close: () => controller.abort(),
  };
}
