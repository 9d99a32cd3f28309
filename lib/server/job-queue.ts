import { setTimeout } from "node:timers/promises";
import { formatJobKey, type JobGroup, type JobRow, selectDueJobGroups, selectDueJobs } from "@/db/jobs";
import { computeBackoffMs } from "@/lib/shared/backoff";
import { logError } from "@/lib/shared/telemetry/log";
import type { JobContext, JobHandler } from "./job";
import { repeatUntilAborted } from "./repeat";

export type JobHandlers = Partial<Record<JobRow["kind"], JobHandler>>;

const POLL_INTERVAL_MS = 200;
const DEFAULT_BACKOFF = { firstMs: 1000, maxMs: 60_000 };

async function runJob(context: JobContext, handler: JobHandler, dueJob: JobRow): Promise<void> {
  const { writer, signal } = context;
  const { run, leaseMs, backoff = DEFAULT_BACKOFF } = handler;
  const job = leaseMs ? await writer.postponeJob(dueJob, leaseMs) : dueJob;
  if (!job) return;
  try {
    if (!(await run(context, job))) await writer.dequeueJob(job);
  } catch (error) {
    if (signal.aborted) return;
    logError("job failed and will be retried", error, { job: job.kind });
    const delayMs = computeBackoffMs(backoff, job.failureCount);
    await writer.postponeJob({ ...job, failureCount: job.failureCount + 1 }, delayMs);
  }
}

/** Runs the due jobs of `group`, and starts the next one whenever one ends. Resolves when none can start or is running. */
async function consumeJobs(
  context: JobContext,
  handler: JobHandler,
  group: JobGroup,
  isLeader: () => Promise<boolean>,
): Promise<void> {
  const { db, signal } = context;
  const { concurrency = 1 } = handler;
  const getConcurrency = (): number => (typeof concurrency === "number" ? concurrency : concurrency(group.project));
  const runningKeys = new Set<string>();
  let onJobEnd = (): void => {};
  async function reportFailure(error: unknown): Promise<void> {
    // The database has failed, so no backoff was stored.
    if (!signal.aborted) logError("job queue failed", error, { job: group.kind });
    await setTimeout(DEFAULT_BACKOFF.firstMs);
  }
  /** Resolves to whether it started a job. */
  async function startDueJobs(): Promise<boolean> {
    // A job that ends during the query may still be in its result.
    const skippedKeys = new Set(runningKeys);
    if (signal.aborted || runningKeys.size >= getConcurrency() || !(await isLeader())) return false;
    const dueJobs = (await selectDueJobs(db, group, getConcurrency())).filter(
      (job) => !skippedKeys.has(formatJobKey(job)),
    );
    const nextJobs = dueJobs.slice(0, Math.max(0, getConcurrency() - runningKeys.size));
    for (const job of nextJobs) {
      const result = runJob(context, handler, job).catch(reportFailure);
      runningKeys.add(formatJobKey(job));
      void result.finally(() => {
        runningKeys.delete(formatJobKey(job));
        onJobEnd();
      });
    }
    return nextJobs.length > 0;
  }
  for (;;) {
    const { promise: jobEnd, resolve } = Promise.withResolvers<void>();
    onJobEnd = resolve;
    const wasRunning = runningKeys.size > 0;
    if (!(await startDueJobs().catch(reportFailure)) && !wasRunning) return;
    await Promise.race([jobEnd, setTimeout(POLL_INTERVAL_MS)]);
  }
}

/** Runs due jobs until `context.signal` aborts. Each kind has a consumer for each project, so none delays another. */
export async function runJobQueue(
  context: JobContext,
  handlers: JobHandlers,
  isLeader: () => Promise<boolean>,
): Promise<void> {
  const consumers = new Map<string, Promise<unknown>>();
  await repeatUntilAborted("job queue", POLL_INTERVAL_MS, context.signal, async () => {
    if (!(await isLeader())) return;
    for (const group of await selectDueJobGroups(context.db, Object.keys(handlers) as JobRow["kind"][])) {
      void consumers.getOrInsertComputed(JSON.stringify(group), (key) =>
        consumeJobs(context, handlers[group.kind]!, group, isLeader).finally(() => consumers.delete(key)),
      );
    }
  });
  await Promise.all(consumers.values());
}
