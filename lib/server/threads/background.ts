import { availableParallelism } from "node:os";
import type { Db } from "@/db/db";
import { openLeadership } from "@/db/leader";
import { openPointReader, openReader } from "@/db/open";
import { JOB_HANDLERS, JOBS, REPORTS } from "../background";
import { runJobQueue } from "../job-queue";
import { repeatUntilAborted } from "../repeat";
import { BACKLOG_BATCH_LIMITS, createAnalysisWorker } from "../analysis-worker";
import { serveThread } from "./thread";

serveThread(async (context) => {
  const { config, scheduler, signal } = context;
  const reportConnection = await openReader(config.database);
  const analysisConnection = await openPointReader(config.database);
  const leadership = await openLeadership(config.database);
  const reports = Object.entries<(db: Db, ...args: never[]) => unknown>(REPORTS);
  const jobContext = { ...context, db: reportConnection.db };
  const analyseBatch = createAnalysisWorker(analysisConnection.db, context, "back");
  const loops = Promise.all([
    runJobQueue(jobContext, JOB_HANDLERS, () => leadership.isLeader()),
    ...JOBS.map((job) =>
      repeatUntilAborted(
        job.name,
        job.everyMs,
        signal,
        async () => (await leadership.isLeader()) && job.run(jobContext),
      ),
    ),
    // When analysis falls behind, a second core takes the newest traces.
    repeatUntilAborted(
      "overflow analysis",
      200,
      signal,
      async () =>
        availableParallelism() > 1 && scheduler.canRun("overflowAnalysis") && analyseBatch(BACKLOG_BATCH_LIMITS),
    ),
  ]);
  return {
    functions: Object.fromEntries(reports.map(([name, report]) => [name, report.bind(null, reportConnection.db)])),
    async stop() {
      await loops;
      for (const connection of [leadership, analysisConnection, reportConnection]) await connection.close();
    },
  };
});
