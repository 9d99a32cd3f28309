import path from "node:path";
import { MessageChannel, type ResourceLimits } from "node:worker_threads";
import type { ModelService } from "@/lib/pipeline/models/model-service";
import type { Reports } from "./background";
import { PACKAGE_ROOT, type ServerConfig } from "./config";
import { Scheduler } from "./scheduler";
import { superviseThread, type SupervisedThread } from "./supervise";
import type { Intake } from "./threads/intake";
import type { Thread } from "./threads/thread";
import type { Writer } from "./writes";

/**
 * By default a young generation may take 96 MB. A limit on the old generation turns unbounded growth into a restart, and
 * makes the heap grow in smaller steps.
 */
const DEFAULT_LIMITS: ResourceLimits = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1024 };

/** The threads other than the writer. Each is a file in `threads/`. */
const THREAD_LIMITS: Record<string, ResourceLimits> = {
  // A JSON request of the maximum size needs more. From 2,048 MB, V8 lets a heap grow fourfold between collections.
  intake: { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 2000 },
  analysis: DEFAULT_LIMITS,
  background: DEFAULT_LIMITS,
};

export const getThreadFile = (name: string): string => path.join(PACKAGE_ROOT, "dist", `${name}.js`);

export interface RunningThreads {
  /** The writer first. */
  threads: SupervisedThread[];
  writer: Writer;
  reports: Reports;
  intake: Intake;
}

/** `urls` is kept up to date with the addresses that the threads listen on. */
export async function startThreads(config: ServerConfig, urls: object, models: ModelService): Promise<RunningThreads> {
  const schedulerMemory = new Scheduler().memory;
  const otherThreads = new Map<string, Thread>();

  async function linkThreads(writer: Thread, other: Thread): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    await Promise.all([writer.link(port1), other.link(port2)]);
  }

  const startThread = (name: string, begin: (thread: Thread) => Promise<void>): Promise<SupervisedThread> =>
    superviseThread({
      name,
      file: getThreadFile(name),
      data: { name, config, schedulerMemory },
      functions: models,
      limits: THREAD_LIMITS[name] ?? DEFAULT_LIMITS,
      begin,
      onTraceFailure: async (traceId, reason) =>
        ((await writerReady).remote as unknown as Writer).quarantineTrace(traceId, reason),
    });

  const writerReady = startThread("writer", async (thread) => {
    await thread.start();
    await Promise.allSettled([...otherThreads.values()].map((other) => linkThreads(thread, other)));
  }).then(async (started) => {
    await (started.remote as unknown as Writer).ensureServerSecret();
    await (started.remote as unknown as Writer).refreshAnalyses();
    return started;
  });
  // The other threads load their code while the writer migrates.
  const starting = Object.keys(THREAD_LIMITS).map((name) =>
    startThread(name, async (thread) => {
      await linkThreads((await writerReady).remote, thread);
      otherThreads.set(name, thread);
      Object.assign(urls, await thread.start());
    }),
  );
  const [writerThread, ...started] = await Promise.all([writerReady, ...starting]);
  const writer = writerThread.remote as unknown as Writer;
  const findRemote = (threadName: string): unknown => started.find(({ name }) => name === threadName)?.remote;
  return {
    threads: [writerThread, ...started],
    writer,
    reports: findRemote("background") as Reports,
    intake: findRemote("intake") as Intake,
  };
}
