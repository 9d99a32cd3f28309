// A process, not a thread: only a process has a priority of its own everywhere, and can be ended in mid-inference.
import { constants, getPriority, setPriority } from "node:os";
import { createBirpc } from "birpc";
import { openModelLocks } from "@/db/model-locks";
import { openReader } from "@/db/open";
import { openModelCache } from "@/lib/pipeline/models/cache-model-results";
import { ensureCheckpoints, openEmbedder, openLocalModel } from "@/lib/pipeline/models/open-local-model";
import { type CreateModel, createModelPass, type ModelPassHost } from "@/lib/pipeline/models/pass";
import type { ModelsState } from "@/lib/diagnosis/model/models-state";
import { BASE_CHECKPOINT, EMBEDDING_CHECKPOINT } from "@/lib/diagnosis/model/checkpoint";
import { encodeComplaint } from "@/lib/diagnosis/model/encode-window";
import { createLocalModel } from "@/lib/diagnosis/model/model-diagnoser";
import { ModelFileChangedError } from "@/lib/diagnosis/model/verify-file";
import { enableProxy } from "@/lib/shared/outbound/enable-proxy";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { repeatUntilAborted } from "../repeat";

/** The functions that the server exposes to this process. */
export interface ModelsHost extends ModelPassHost {
  database(): string;
  report(state: ModelsState): void;
}

const IDLE_MS = 100;

setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
enableProxy();
process.on("disconnect", () => process.exit());
// Ctrl-C reaches the whole process group, and the server decides when this one ends.
process.on("SIGINT", () => {});
/** Filled in once the models are loaded. */
const requestHandlers = {};
const host = createBirpc<ModelsHost>(requestHandlers, {
  // Sending fails only if the server has ended, and the `disconnect` event then follows.
  post: (message) => process.send!(message, () => {}),
  on: (listener) => process.on("message", listener),
  timeout: -1,
});

let reportedPercent = -1;
function onProgress(doneBytes: number, totalBytes: number): void {
  const percent = Math.floor((100 * doneBytes) / totalBytes);
  if (percent !== reportedPercent) void host.report({ state: "downloading", percent: (reportedPercent = percent) });
}

/** The server restarts this process later, and attributes the failure to no answer. */
async function exitAsUnavailable(error: unknown): Promise<never> {
  await host.setCurrentJob(null);
  await host.report({ state: "unavailable", reason: getErrorMessage(error) });
  process.exit(1);
}

const exitIfFileChanged = (error: unknown): Promise<never> =>
  error instanceof ModelFileChangedError ? exitAsUnavailable(error) : Promise.reject(error);

try {
  await ensureCheckpoints([BASE_CHECKPOINT, EMBEDDING_CHECKPOINT], onProgress);
  const { version, runtime, getEncoder } = await openLocalModel();
  await host.report({ state: "loading" });
  const encoder = await getEncoder();
  const embedText = await openEmbedder();
  // Warm-up runs, so that an unusable runtime fails here and the failure is not attributed to an answer.
  await embedText("");
  await encoder.run(encodeComplaint(encoder.tokenize, ""));
  const addCache = openModelCache();
  const createModel: CreateModel = (beforeRun) =>
    addCache(
      createLocalModel(version, async () => ({
        ...encoder,
        run: (tokens) => beforeRun().then(() => encoder.run(tokens).catch(exitIfFileChanged)),
      })),
    );
  const database = await host.database();
  const { db } = await openReader(database);
  const { diagnoseNext, ...handlers } = createModelPass(
    db,
    await openModelLocks(database),
    createModel,
    (text) => embedText(text).catch(exitIfFileChanged),
    host,
  );
  Object.assign(requestHandlers, handlers);
  await host.report({ state: "ready", runtime });
  await repeatUntilAborted("model pass", IDLE_MS, new AbortController().signal, diagnoseNext);
} catch (error) {
  await exitAsUnavailable(error);
}
