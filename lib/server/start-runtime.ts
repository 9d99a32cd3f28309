import { isPostgres } from "@/db/engine";
import { hasModelProcess } from "@/db/model-locks";
import { openReader } from "@/db/open";
import { lockDataDirectory } from "@/db/sqlite";
import type { ModelsState } from "@/lib/diagnosis/model/models-state";
import type { Auth } from "@/lib/features/auth/auth";
import { ANONYMOUS_CALLER } from "@/lib/shared/caller";
import { authenticateRequest } from "@/lib/features/auth/authenticate";
import { enableProxy } from "@/lib/shared/outbound/enable-proxy";
import { disableSelfExport } from "@/lib/shared/telemetry/start-telemetry";
import type { ServerConfig } from "./config";
import { repeatUntilAborted } from "./repeat";
import { globalState, type Runtime } from "./runtime";
import { type RunningModels, startModels } from "./start-models";
import { startThreads, getThreadFile } from "./start-threads";

export async function startRuntime(config: ServerConfig): Promise<{ runtime: Runtime; stop(): Promise<void> }> {
  // The UI port forwards OTLP to intake at this host.
  enableProxy(config.host);
  disableSelfExport([config.port, config.otlpPort, config.grpcPort]);
  const unlock = isPostgres ? () => {} : lockDataDirectory(config.data);
  const urls = { url: config.url ?? `http://127.0.0.1:${config.port}`, otlpUrl: "", grpcUrl: "" };
  // The model process needs the writer, so a thread's first call may have to wait for it to start.
  const { promise: startedModels, resolve: resolveModels } = Promise.withResolvers<RunningModels>();
  const { threads, writer, reports, intake } = await startThreads(config, urls, {
    getState: async () => (await startedModels).state(),
    embedTexts: async (texts) => (await startedModels).requests.embedTexts(texts),
    predict: async (answer) => (await startedModels).requests.predict(answer),
  });
  const reader = await openReader(config.database);
  const { db } = reader;
  const models = startModels(getThreadFile("models"), config.database, writer);
  resolveModels(models);

  // Polled, so that a page never waits behind a write. After an error, a probe write detects recovery.
  let writeError: string | null = null;
  const stopController = new AbortController();
  void repeatUntilAborted("monitor writes", 1000, stopController.signal, async () => {
    if (writeError) await writer.writeHealthProbe().catch(() => {});
    writeError = await writer.getWriteError();
  });

  let hasRemoteModel = false;
  if (isPostgres && models.state().state === "off")
    void repeatUntilAborted("monitor workers", 1000, stopController.signal, async () => {
      hasRemoteModel = await hasModelProcess(db);
    });

  let auth: Promise<Auth> | undefined;
  const getSessionEmail = async (cookie: string): Promise<string | undefined> =>
    (await runtime.auth()).getSessionEmail(cookie);
  const runtime: Runtime = Object.assign(urls, {
    config,
    db,
    writer,
    reports,
    intake,
    models: (): ModelsState => (hasRemoteModel ? { state: "remote" } : models.state()),
    threads,
    getWriteError: () => writeError,
    currentCaller: async () => ANONYMOUS_CALLER,
    identify: authenticateRequest.bind(null, { ...config, db, signedIn: getSessionEmail }),
    // A server with no login never loads the library.
    auth: () =>
      (auth ??= import("@/lib/features/auth/auth")
        .then(({ createAuth }) => createAuth(db, writer, urls.url, config.oidc))
        .catch((error: unknown) => {
          auth = undefined;
          throw error;
        })),
    demoLoaded: Promise.resolve(),
  });
  globalState.ragcause = runtime;

  return {
    runtime,
    async stop() {
      stopController.abort();
      await models.stop();
      await reader.close();
      for (const thread of threads.toReversed()) await thread.stop();
      unlock();
    },
  };
}
