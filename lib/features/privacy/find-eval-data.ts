import { setImmediate } from "node:timers/promises";
import { selectAnswer } from "@/db/answers";
import { selectCaseSources } from "@/db/case-sources";
import type { Db } from "@/db/db";
import { selectTraceIdsByPrefix } from "@/db/delete-traces";
import { scanEvalResults } from "@/db/eval-runs";
import { selectCase } from "@/db/golden-cases";
import { assembleAnswers } from "@/lib/assembly/assemble-answers";
import { EVAL_TRACE_PREFIX } from "@/lib/assembly/eval-trace";
import { createCaseKey } from "@/lib/features/evals/case-key";
import { findUnlinkedCases, type UserRecords } from "./find-unlinked-cases";
import { loadReadableTrace } from "@/lib/pipeline/traces/load-trace";

export interface EvalData {
  /** Includes the ids of cases that were deleted, whose runs may remain. */
  caseIdsByProject: Map<string, Set<string>>;
  /** The traces of the results to delete, which retention may have deleted already. */
  traceIdsByRun: Map<string, string[]>;
  /** Eval traces whose run was deleted or never sent. */
  tracesWithoutResult: string[];
}

async function findTracesWithoutResult(
  db: Db,
  project: string,
  caseKeys: Set<string>,
  tracesWithResult: Set<string>,
): Promise<string[]> {
  const traceIds: string[] = [];
  for (const traceId of await selectTraceIdsByPrefix(db, project, EVAL_TRACE_PREFIX)) {
    if (tracesWithResult.has(traceId)) continue;
    await setImmediate();
    const isDerived = assembleAnswers((await loadReadableTrace(db, traceId))?.spans ?? []).some(
      ({ metadata, question }) =>
        caseKeys.has(createCaseKey(typeof metadata.caseId === "string" ? metadata.caseId : null, question ?? "")),
    );
    if (isDerived) traceIds.push(traceId);
  }
  return traceIds;
}

/** The golden cases made from an end user's answers, and the eval results and traces of those cases or answers. */
export async function findEvalData(db: Db, project: string, user: UserRecords): Promise<EvalData> {
  const { userIds } = user;
  const userTraces = new Set(user.askedTraceIds);
  const belongsToUser = (row: { project: string; userId: string | null }, traceId: string): boolean =>
    userTraces.has(traceId) || (row.project === project && row.userId !== null && userIds.includes(row.userId));

  const caseIdsByProject = new Map<string, Set<string>>();
  const caseKeysByProject = new Map<string, Set<string>>();
  const sources = await selectCaseSources(db);
  const linkedSources = sources.filter((source) => belongsToUser(source, source.answerId.slice(0, 32)));
  for (const source of [...linkedSources, ...(await findUnlinkedCases(db, project, sources, user))]) {
    caseIdsByProject.getOrInsert(source.project, new Set()).add(source.caseId);
    const caseKeys = caseKeysByProject.getOrInsert(source.project, new Set()).add(createCaseKey(source.caseId));
    // A row with no `caseId` is identified by its question, as it was asked or as it was edited.
    const goldenCase = await selectCase(db, source.project, source.caseId);
    for (const question of [goldenCase?.value.question, (await selectAnswer(db, source.answerId))?.question])
      if (question) caseKeys.add(createCaseKey(null, question));
  }

  const traceIdsByRun = new Map<string, string[]>();
  const tracesWithResult = new Set<string>();
  for await (const page of scanEvalResults(db)) {
    // Other reports share this thread.
    await setImmediate();
    for (const row of page) {
      const caseKeys = caseKeysByProject.get(row.project);
      if (caseKeys) tracesWithResult.add(row.traceId);
      if (belongsToUser(row, row.traceId) || caseKeys?.has(row.result.key))
        traceIdsByRun.getOrInsert(`${row.runId} ${row.project}`, []).push(row.traceId);
    }
  }

  const tracesWithoutResult: string[] = [];
  for (const [caseProject, caseKeys] of caseKeysByProject)
    tracesWithoutResult.push(...(await findTracesWithoutResult(db, caseProject, caseKeys, tracesWithResult)));
  return { caseIdsByProject, traceIdsByRun, tracesWithoutResult };
}
