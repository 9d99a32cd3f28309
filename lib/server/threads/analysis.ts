import { setTimeout } from "node:timers/promises";
import { openPointReader } from "@/db/open";
import { hasPriorityTrace } from "@/db/analysis-jobs";
import { repeatUntilAborted } from "../repeat";
import { BACKLOG_BATCH_LIMITS, createAnalysisWorker } from "../analysis-worker";
import { serveThread } from "./thread";

const IDLE_MS = 50;
/** While analysis is deferred, a small round runs after each pause if a complaint waits, and else after `maxPauses`. */
const DEFERRED_ROUND = { traces: 4, ms: 200, pauseMs: 300, maxPauses: 30 };

serveThread(async (context) => {
  const { config, scheduler, signal } = context;
  const connection = await openPointReader(config.database);
  const analyseBatch = createAnalysisWorker(connection.db, context, "front");
  let pauseCount = 0;
  const analysisLoop = repeatUntilAborted("analysis", IDLE_MS, signal, async () => {
    if (scheduler.canRun("analysis")) return await analyseBatch(BACKLOG_BATCH_LIMITS);
    // The health check fails if the queue makes no progress at all.
    await setTimeout(DEFERRED_ROUND.pauseMs);
    return (
      (++pauseCount % DEFERRED_ROUND.maxPauses === 0 || (await hasPriorityTrace(connection.db))) &&
      (await analyseBatch(DEFERRED_ROUND))
    );
  });
  return { stop: () => analysisLoop.then(() => connection.close()) };
});
