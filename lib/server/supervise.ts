import { setTimeout } from "node:timers/promises";
import { Worker, type ResourceLimits } from "node:worker_threads";
import { logEvent, logError } from "@/lib/shared/telemetry/log";
import { connectRpc, createForwardingProxy } from "./rpc";
import type { Thread } from "./threads/thread";
import { WatchdogState } from "./watchdog-state";

export interface SupervisedThread {
  name: string;
  /** A proxy of the thread's functions that stays valid across restarts. */
  remote: Thread;
  restarts: number;
  /** When it last died, in milliseconds since the epoch. */
  exitedAt: number | null;
  stop(): Promise<void>;
}

interface SuperviseOptions {
  name: string;
  file: string;
  data: object;
  /** The functions that the thread can call. */
  functions?: object;
  limits?: ResourceLimits;
  /** Runs for each new thread, and starts it. */
  begin: (thread: Thread) => Promise<void>;
  /** Called with the trace that the thread was processing when it crashed or hung. */
  onTraceFailure: (traceId: string, reason: string) => Promise<void>;
  /**
   * The watchdog's interval. `HANG_TIMEOUT_TICKS` ticks on one trace count as a hang. Ticks are counted, and not wall
   * time, so that system sleep does not.
   */
  tickMs?: number;
}

const HANG_TIMEOUT_TICKS = 30;
const RETRY_MS = 1000;

/** Starts a thread, and starts it again whenever it dies or hangs. Only the first start can fail. */
export async function superviseThread({
  name,
  file,
  data,
  functions,
  limits,
  begin,
  onTraceFailure,
  tickMs = 1000,
}: SuperviseOptions): Promise<SupervisedThread> {
  let worker: Worker;
  let thread: Thread;
  let watchdogState: WatchdogState;
  let state: "starting" | "running" | "stopping" = "starting";
  let observed = { taskId: 0, ticks: 0 };

  async function startWorker(): Promise<void> {
    watchdogState = new WatchdogState();
    worker = new Worker(file, { workerData: { ...data, memory: watchdogState.memory }, resourceLimits: limits });
    worker.on("error", (error) => logError("thread crashed", error, { thread: name }));
    worker.on("exit", () => void (state === "running" && restartWorker()));
    thread = connectRpc<Thread>(worker, functions);
    await begin(thread).catch(async (error: unknown) => {
      await worker.terminate();
      throw error;
    });
    if (state === "starting") state = "running";
  }

  async function restartWorker(): Promise<void> {
    state = "starting";
    const { traceId } = watchdogState.current ?? {};
    const reason =
      observed.ticks >= HANG_TIMEOUT_TICKS
        ? `it timed out after ${(HANG_TIMEOUT_TICKS * tickMs) / 1000} s`
        : "it crashed";
    observed = { taskId: 0, ticks: 0 };
    // Prevents a tight restart loop if the thread dies immediately.
    if (Date.now() - (supervised.exitedAt ?? 0) < RETRY_MS) await setTimeout(RETRY_MS);
    Object.assign(supervised, { restarts: supervised.restarts + 1, exitedAt: Date.now() });
    logEvent("warn", "restarting thread", { thread: name, traceId, reason });
    if (traceId) await onTraceFailure(traceId, reason).catch(() => {});
    while (state === "starting") {
      await startWorker().catch((error: unknown) => {
        logError("thread failed to start", error, { thread: name });
        return setTimeout(RETRY_MS);
      });
    }
  }

  const watchdog = setInterval(() => {
    const taskId = (state === "running" && watchdogState.current?.taskId) || 0;
    observed = { taskId, ticks: taskId && taskId === observed.taskId ? observed.ticks + 1 : 0 };
    if (observed.ticks === HANG_TIMEOUT_TICKS) void worker.terminate();
  }, tickMs).unref();

  const supervised: SupervisedThread = {
    name,
    remote: createForwardingProxy(() => thread),
    restarts: 0,
    exitedAt: null,
    async stop() {
      state = "stopping";
      clearInterval(watchdog);
      // A hung thread holds no acknowledged data, so it is safe to terminate.
      await Promise.race([thread.stop().catch(() => {}), setTimeout(8000, null, { ref: false })]);
      await worker.terminate();
    },
  };
  await startWorker();
  return supervised;
}
