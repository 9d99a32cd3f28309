import { readConfig } from "@/lib/server/config";
import { runWorker } from "@/lib/server/run-worker";

export async function runWorkerCommand(options: Record<string, unknown>): Promise<void> {
  const stopController = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stopController.abort());
  await runWorker(readConfig(options), stopController.signal, () => console.log("The ragcause worker is ready."));
}
