import { setTimeout } from "node:timers/promises";
import { logError } from "@/lib/shared/telemetry/log";

const RETRY_MS = 1000;

/**
 * Runs `step` until `signal` aborts, waiting `intervalMs` between runs unless `step` resolves to true. An error is
 * logged and retried.
 */
export async function repeatUntilAborted(
  name: string,
  intervalMs: number,
  signal: AbortSignal,
  step: () => Promise<boolean | void>,
): Promise<void> {
  while (!signal.aborted) {
    let delayMs = intervalMs;
    try {
      if (await step()) delayMs = 0;
    } catch (error) {
      if (!signal.aborted) logError("job failed and will be retried", error, { job: name });
      delayMs = Math.max(intervalMs, RETRY_MS);
    }
    await setTimeout(delayMs, undefined, { signal }).catch(() => {});
  }
}
