import { setImmediate } from "node:timers/promises";
import type { Db } from "@/db/db";
import { isPostgres } from "@/db/engine";
import { resetSettingsCache } from "@/db/project-settings";
import { claimTraces, hasPriorityTrace, releaseTraces, type QueueEnd } from "@/db/analysis-jobs";
import { selectQuarantinedTraces } from "@/db/quarantine";
import { getSetting } from "@/db/settings";
import { analyseTrace } from "@/lib/pipeline/analyse-trace";
import { runInSpan } from "@/lib/shared/telemetry/run-in-span";
import { hasErrorCode } from "@/lib/shared/errors";
import type { AnalysisResult } from "@/lib/pipeline/traces/analysis";
import { prefetchTraces } from "@/lib/pipeline/traces/load-trace";
import type { ThreadContext } from "./threads/thread";

export interface BatchLimits {
  traces: number;
  ms: number;
}

/** Large, because a batch costs the writer a commit and an update of every count that it touches. */
export const BACKLOG_BATCH_LIMITS: BatchLimits = { traces: 400, ms: 600 };
/** After each time slice, the thread serves its other work, and a batch ends if a trace with a complaint is queued. */
const TIME_SLICE_MS = 50;
/** The texts of this many traces fit in the text cache. */
const PREFETCH_SIZE = 48;

/**
 * Returns a function that analyses one batch of traces from `end` of the queue, and resolves to whether there were any.
 * Nothing else may read through `db`.
 */
export function createAnalysisWorker(
  db: Db,
  { writer, watch }: ThreadContext,
  end: QueueEnd,
): (limits: BatchLimits) => Promise<boolean> {
  let pendingStore: { traceIds: Set<string>; done: Promise<void> } | undefined;

  /** Follows the number of traces that fit in a batch's time, because claiming and releasing the rest costs writes. */
  let claimLimit = Infinity;

  async function awaitPendingStore(): Promise<void> {
    const done = pendingStore?.done;
    pendingStore = undefined;
    await done;
  }

  /**
   * If the database rejects a batch, its analyses are stored individually, so that one cannot block the rest forever.
   */
  async function storeBatch(analyses: AnalysisResult[], reanalyses: number | undefined): Promise<void> {
    await writer.storeAnalyses(analyses, reanalyses).catch(async (error: unknown) => {
      if (!hasErrorCode(error, "internal")) throw error;
      if (analyses.length > 1) for (const analysis of analyses) await storeBatch([analysis], reanalyses);
      else for (const { traceId } of analyses) await writer.quarantineTrace(traceId, "its result could not be stored");
    });
  }

  async function analyseBatch(traceIds: string[], timeLimitMs: number): Promise<void> {
    const deadline = performance.now() + timeLimitMs;
    const reanalyses = await getSetting(db, "reanalyses");
    const quarantined = await selectQuarantinedTraces(db, traceIds);
    const analyses: AnalysisResult[] = [];
    resetSettingsCache(db);
    let yieldAt = performance.now() + TIME_SLICE_MS;
    for (const [index, traceId] of traceIds.entries()) {
      if (index % PREFETCH_SIZE === 0) await prefetchTraces(db, traceIds.slice(index, index + PREFETCH_SIZE));
      analyses.push(
        await watch.trackTask(traceId, () => analyseTrace(db, traceId, quarantined.get(traceId), reanalyses)),
      );
      if (performance.now() < yieldAt) continue;
      if (performance.now() > deadline || (await hasPriorityTrace(db))) break;
      await setImmediate();
      yieldAt = performance.now() + TIME_SLICE_MS;
    }
    claimLimit = performance.now() > deadline ? analyses.length : Math.ceil(1.25 * claimLimit);
    await releaseTraces(db, traceIds.slice(analyses.length));
    // The next batch is analysed while the writer stores this one.
    await awaitPendingStore();
    pendingStore = {
      traceIds: new Set(analyses.map(({ traceId }) => traceId)),
      done: storeBatch(analyses, reanalyses),
    };
    pendingStore.done.catch(() => {});
  }

  return async ({ traces, ms }) => {
    const storingIds = pendingStore?.traceIds;
    // On SQLite, the traces that are being stored are still due. On PostgreSQL, new spans make them due again.
    const limit = isPostgres ? Math.min(traces, claimLimit) : traces + (storingIds?.size ?? 0);
    const { due: dueIds = [], storing = [] } = Object.groupBy(await claimTraces(db, Date.now(), limit, end), (id) =>
      storingIds?.has(id) ? "storing" : "due",
    );
    await releaseTraces(db, storing);
    await (dueIds.length ? runInSpan("analyse traces", () => analyseBatch(dueIds, ms)) : awaitPendingStore());
    return dueIds.length > 0;
  };
}
