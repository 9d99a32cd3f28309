import { setTimeout } from "node:timers/promises";
import { isPostgres } from "@/db/engine";
import { areModelsDisabled } from "@/lib/diagnosis/model/models-state";
import type { ServerConfig } from "./config";
import { startModels } from "./start-models";
import { getThreadFile } from "./start-threads";
import { startWriter } from "./start-writer";

const POLL_INTERVAL_MS = 200;

/**
 * Runs only the local model, on the answers that other nodes have stored, until `signal` aborts. Throws if the model
 * becomes unavailable. Calls `onReady` once.
 */
export async function runWorker({ database }: ServerConfig, signal: AbortSignal, onReady: () => void): Promise<void> {
  if (!isPostgres) throw new Error("A worker requires PostgreSQL. Set --database or RAGCAUSE_DATABASE_URL.");
  if (areModelsDisabled()) throw new Error("A worker runs only the model, so RAGCAUSE_MODELS must not be off.");
  const writer = await startWriter(database);
  const models = startModels(getThreadFile("models"), database, writer.functions);
  try {
    for (let wasReady = false; !signal.aborted; await setTimeout(POLL_INTERVAL_MS)) {
      const state = models.state();
      if (state.state === "unavailable") throw new Error(`The model is unavailable (${state.reason}).`);
      if (state.state === "ready" && !wasReady) onReady();
      wasReady ||= state.state === "ready";
    }
  } finally {
    await models.stop();
    await writer.stop();
  }
}
