import { fork } from "node:child_process";
import { once } from "node:events";
import { createBirpc } from "birpc";
import type { ModelRequests } from "@/lib/pipeline/models/model-service";
import type { JobRow } from "@/db/jobs";
import { areModelsDisabled, type ModelsState } from "@/lib/diagnosis/model/models-state";
import { AppError } from "@/lib/shared/errors";
import { logError } from "@/lib/shared/telemetry/log";
import { repeatUntilAborted } from "./repeat";
import type { ModelsHost } from "./threads/models";
import type { Writer } from "./writes";

export interface RunningModels {
  state: () => ModelsState;
  requests: ModelRequests;
  stop: () => Promise<void>;
}

const RETRY_MS = 5 * 60_000;
/** One run of the encoder takes seconds. Counted in timer ticks, so that system sleep does not count as a hang. */
const HANG_TIMEOUT_TICKS = 120;

const createUnavailableError = (): AppError => new AppError("unavailable", "The model process is not running");

/**
 * Runs the model process, and restarts it after a failure. An answer that crashes or hangs it is removed from the
 * queue.
 */
export function startModels(program: string, database: string, writer: Writer, tickMs = 1000): RunningModels {
  let state: ModelsState = { state: areModelsDisabled() ? "off" : "loading" };
  let remote: ModelRequests | undefined;
  let pendingRequestCount = 0;
  async function sendRequest<Result>(send: (target: ModelRequests) => Promise<Result>): Promise<Result> {
    if (!remote || state.state !== "ready") throw createUnavailableError();
    pendingRequestCount++;
    return await send(remote).finally(() => pendingRequestCount--);
  }
  const requests: ModelRequests = {
    embedTexts: (texts) => sendRequest((target) => target.embedTexts(texts)),
    predict: (answer) => sendRequest((target) => target.predict(answer)),
  };
  if (areModelsDisabled()) return { state: () => state, requests, stop: async () => {} };
  const stopController = new AbortController();

  function reportState(nextState: ModelsState): void {
    if (nextState.state !== state.state && nextState.state === "downloading")
      console.error("ragcause: downloading the model (first run only).");
    if (nextState.state !== state.state && nextState.state === "unavailable") {
      console.error(`ragcause: using the word checker, because the model is unavailable (${nextState.reason}).`);
    }
    state = nextState;
    // Pages catch up with the next write if this one fails.
    writer.incrementRevision().catch(() => {});
  }

  const running = repeatUntilAborted("model process", RETRY_MS, stopController.signal, async () => {
    const task: { job: JobRow | null; ticks: number } = { job: null, ticks: 0 };
    const host: ModelsHost = {
      database: () => database,
      report: reportState,
      setCurrentJob: async (job) => void Object.assign(task, { job, ticks: 0 }),
      storeModelVersion: (modelVersion) => writer.storeModelVersion(modelVersion),
      storeReplayRun: (...args) => writer.storeReplayRun(...args),
      storeRecheck(...args) {
        // Time spent waiting for the writer must not count as a hang on this answer.
        task.job = null;
        return writer.storeRecheck(...args);
      },
    };
    const child = fork(program, {
      signal: stopController.signal,
      killSignal: "SIGKILL",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
      execArgv: [],
      // By default glibc raises this threshold, and then never returns the 200 MB of buffers that loading has freed.
      env: { MALLOC_MMAP_THRESHOLD_: String(2 ** 20), ...process.env },
    });
    const rpc = createBirpc<ModelRequests, ModelsHost>(host, {
      // A reply to a process that has ended is dropped.
      post: (message) => child.send(message, () => {}),
      on: (listener) => child.on("message", listener),
      timeout: -1,
    });
    remote = rpc;
    const watchdog = setInterval(
      () => (task.job || pendingRequestCount > 0) && ++task.ticks > HANG_TIMEOUT_TICKS && child.kill("SIGKILL"),
      tickMs,
    );
    const [code, signal] = await once(child, "close").finally(() => {
      clearInterval(watchdog);
      remote = undefined;
      void rpc.$rejectPendingCalls(({ reject }) => reject(createUnavailableError()));
    });
    const exitDescription = task.ticks > HANG_TIMEOUT_TICKS ? "hung" : `exited (${signal ?? code})`;
    if (!task.job) {
      if (state.state !== "unavailable")
        reportState({ state: "unavailable", reason: `its process ${exitDescription}` });
      return false;
    }
    const reason = `The model process ${exitDescription} while diagnosing this answer.`;
    logError("answer set aside", new Error(reason), { answerId: task.job.id });
    reportState({ state: "loading" });
    await writer.storeRecheck(task.job, reason);
    return true;
  });
  return {
    state: () => state,
    requests,
    stop() {
      stopController.abort();
      return running;
    },
  };
}
