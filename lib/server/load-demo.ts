import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { DEMO_PROJECT, DEMO_TRACE_PREFIX } from "@/lib/shared/demo-project";
import { logError } from "@/lib/shared/telemetry/log";
import type { Runtime } from "./runtime";
import { getThreadFile } from "./start-threads";

/** Starts sending the demo's traffic to the UI's `url`, unless the demo is already loaded or was deleted. */
export async function loadDemo(runtime: Runtime, url: string, stopSignal?: AbortSignal): Promise<void> {
  const { writer, config } = runtime;
  const now = await writer.beginDemo();
  if (now === null) return;
  const workerData = { url, key: config.ownKey, now, project: DEMO_PROJECT, traceIdPrefix: DEMO_TRACE_PREFIX };
  // An empty `env`, so that the user's OTEL_* variables and model keys do not affect the demo.
  runtime.demoLoaded = once(new Worker(getThreadFile("demo"), { workerData, env: {} }), "exit")
    .then(() => writer.endDemo("ready"))
    .catch((error: unknown) => {
      if (!stopSignal?.aborted) logError("loading the demo failed; it is retried at the next start", error);
    });
}
