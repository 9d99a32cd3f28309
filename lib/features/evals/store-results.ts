import type { Db } from "@/db/db";
import { insertEvalResults, selectRun } from "@/db/eval-runs";
import { loadMasks } from "@/lib/pipeline/traces/load-masks";
import { maskRecord } from "@/lib/ingest/masking/mask-record";
import type { EvalResult } from "@/lib/pipeline/views/eval-result";

const GENERATED_FIELDS: (keyof EvalResult)[] = [
  "key",
  "variant",
  "release",
  "status",
  "measured",
  "cause",
  "expects",
  "checker",
  "traceId",
];

/** Returns false, and stores nothing, when the run is finished. */
export async function storeResults(db: Db, project: string, runId: string, results: EvalResult[]): Promise<boolean> {
  if (await selectRun(db, project, runId)) return false;
  await insertEvalResults(db, project, runId, maskRecord(results, (await loadMasks(db))(project), GENERATED_FIELDS));
  return true;
}
