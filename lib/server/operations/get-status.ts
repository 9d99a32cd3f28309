import { getTotals } from "@/db/settings";
import { authorizeAction } from "@/lib/features/auth/authorize";
import { countModelBacklog } from "@/lib/pipeline/models/current-checker";
import { areModelsAvailable } from "@/lib/diagnosis/model/models-state";
import { getDemoState } from "@/lib/features/projects/demo";
import { getBacklog } from "./backlog";
import { listProblems } from "./problems";
import type { ServerStatus } from "./responses";

/** A page passes `allowStale`, so that it never waits for a long queue to be counted. */
export async function getStatus({ allowStale = false } = {}): Promise<ServerStatus> {
  const context = await authorizeAction("read");
  const { db, otlpUrl, models: getModelsState } = context;
  // The totals are read last, so that they are final if nothing is pending.
  const demo = await getDemoState(db);
  const queueLengths = await getBacklog(context, allowStale);
  const models = getModelsState();
  const modelBacklogCount = areModelsAvailable(models) ? await countModelBacklog(db) : 0;
  const pending = {
    assembly: queueLengths.traces + Number(demo === "loading"),
    diagnosis: queueLengths.traces + modelBacklogCount + queueLengths.lookups,
  };
  return {
    ...(await getTotals(db)),
    pending,
    models,
    unmatchedFeedback: queueLengths.feedback,
    demo,
    otlpUrl,
    problems: listProblems(context),
  };
}
