import { getPriority, setPriority } from "node:os";
import { performance } from "node:perf_hooks";

/** Added to a thread's niceness. Pages and their reports keep the process's priority. */
const NICE_INCREMENTS: Partial<Record<string, number>> = { intake: 5, writer: 5, analysis: 8 };
const MAX_NICENESS = 19;

const MONITORED_THREADS = ["intake", "analysis"];
/** A thread whose event loop utilization exceeds this in one sample is busy for `BUSY_DURATION_MS`. */
const BUSY_UTILIZATION = 0.6;
const BUSY_DURATION_MS = 400;
const SAMPLE_INTERVAL_MS = 100;

/**
 * Decides which work gets the CPU: pages, then intake, then analysis, then look-ups. Niceness alone is not enough,
 * because only Linux sets it per thread and because all of that work shares one writer. So the threads also publish
 * their load in `memory`, and deferrable work asks `canRun` first.
 */
export class Scheduler {
  private readonly busyUntil: Float64Array;

  constructor(readonly memory: SharedArrayBuffer = new SharedArrayBuffer(8 * MONITORED_THREADS.length)) {
    this.busyUntil = new Float64Array(memory);
  }

  /** Sets the priority of the calling thread, and starts to publish its load. */
  registerThread(name: string): void {
    const increment = NICE_INCREMENTS[name];
    if (increment && process.platform === "linux") setPriority(Math.min(MAX_NICENESS, getPriority() + increment));
    const index = MONITORED_THREADS.indexOf(name);
    if (index < 0) return;
    let previous = performance.eventLoopUtilization();
    setInterval(() => {
      const { utilization } = performance.eventLoopUtilization(previous);
      previous = performance.eventLoopUtilization();
      if (utilization > BUSY_UTILIZATION) this.busyUntil[index] = Date.now() + BUSY_DURATION_MS;
    }, SAMPLE_INTERVAL_MS).unref();
  }

  canRun(work: "analysis" | "overflowAnalysis" | "backgroundLookups"): boolean {
    // An exporter drops spans after a timeout, whereas queued work is durable.
    if (this.isBusy("intake")) return false;
    if (work === "analysis") return true;
    return work === "overflowAnalysis" ? this.isBusy("analysis") : !this.isBusy("analysis");
  }

  private isBusy(name: string): boolean {
    const remainingMs = this.busyUntil[MONITORED_THREADS.indexOf(name)]! - Date.now();
    // More than `BUSY_DURATION_MS` means that the clock was set back.
    return remainingMs > 0 && remainingMs <= BUSY_DURATION_MS;
  }
}
