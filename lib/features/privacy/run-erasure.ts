import { insertAuditEntry } from "@/db/audit";
import { deleteCaseSources } from "@/db/case-sources";
import type { Db } from "@/db/db";
import { insertErasureSteps, selectErasure, dequeueErasureStep, updateErasureCounts } from "@/db/erasures";
import { deleteCases } from "@/db/golden-cases";
import type { ErasureCounts } from "@/lib/pipeline/views/erasure";
import { eraseProjectBatch } from "./erase-project";
import { eraseTraces, eraseVotes, recordDeletion } from "./store-erasure";

/** Runs the next step of an erasure. Any number of callers may advance one erasure: each step runs once. */
export async function advanceErasure(db: Db, id: string): Promise<{ counts: ErasureCounts; isFinished: boolean }> {
  const { project, actor, counts } = (await selectErasure(db, id))!;
  const step = await dequeueErasureStep(db, id);
  switch (step?.kind) {
    case undefined:
      return { counts, isFinished: true };
    case "votes":
      counts.votes += await eraseVotes(db, step.targets, step.userIds);
      break;
    case "cases":
      counts.cases += await deleteCases(db, step.project, step.caseIds);
      await deleteCaseSources(db, step.project, step.caseIds);
      break;
    case "traces":
      await eraseTraces(db, step.traceIds);
      break;
    case "project": {
      const since = await eraseProjectBatch(db, project, step.since);
      if (since === null) await insertAuditEntry(db, actor, project, "Deleted the project");
      else await insertErasureSteps(db, id, [{ kind: "project", since }]);
      return { counts, isFinished: since === null };
    }
    case "finish": {
      const details = `traces: ${counts.traces}, votes: ${counts.votes}, golden cases: ${counts.cases}, eval runs: ${counts.runs}`;
      await insertAuditEntry(db, actor, project, `Deleted an end user's data (${details})`);
      await recordDeletion(db);
    }
  }
  await updateErasureCounts(db, id, counts);
  return { counts, isFinished: step.kind === "finish" };
}
