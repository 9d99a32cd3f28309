import { setImmediate } from "node:timers/promises";
import { selectDueLookups } from "@/db/lookups";
import type { Job } from "@/lib/server/job";
import { computeLookup } from "./compute-lookup";
import { LookupBatch, REQUEUE_OPTIONS } from "./lookup-batch";
import type { LookupContext } from "./lookup-context";

const BATCH_LIMITS = { answers: 200, ms: 200 };

/** The key changes when the passage count grows by 25% or the newest release doubles: a few dozen times in total. */
function computeGrowthKey({ passageIndex, releases }: LookupContext): string {
  const computeLogBucket = (count = 0, base = 2): number => Math.floor(Math.log(count + 1) / Math.log(base));
  return [
    computeLogBucket(passageIndex.size, 1.25),
    releases.length,
    computeLogBucket(releases.at(-1)?.answers),
  ].join();
}

const growthKeys = new Map<string, string>();

/** The first stage of a look-up, which runs no model. */
export const lookupJob: Job = {
  name: "look-up",
  everyMs: 100,
  async run(job) {
    const { db, writer, watch, scheduler, models } = job;
    const entries = await selectDueLookups(db, "rules", BATCH_LIMITS.answers, !scheduler.canRun("backgroundLookups"));
    if (entries.length === 0) return false;
    const batch = new LookupBatch(job, await models.getState());
    const deadline = performance.now() + BATCH_LIMITS.ms;
    for (const entry of entries) {
      await batch.runLookup(entry, (row, context) =>
        watch.trackTask(row.traceId, () => computeLookup(db, row, context)),
      );
      if (performance.now() > deadline) break;
      // Reports share this thread.
      await setImmediate();
    }
    const grownProjects: string[] = [];
    for (const [project, context] of batch.contexts) {
      const growthKey = computeGrowthKey(await context);
      if ((growthKeys.get(project) ?? growthKey) !== growthKey) grownProjects.push(project);
      growthKeys.set(project, growthKey);
    }
    await Promise.all([
      writer.storeLookups(batch.results),
      ...grownProjects.map((project) => writer.enqueueLatestLookups(project, REQUEUE_OPTIONS)),
    ]);
    return true;
  },
};
