import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Db } from "@/db/db";
import { selectEvalResults, type EvalRunRow, type EvalRunSummary } from "@/db/eval-runs";
import { getSetting } from "@/db/settings";
import { evaluateGate, type GateDecision } from "./gate";
import { CASE_CHANGE_KINDS, type CaseChangeKind } from "./pair-cases";
import { summarizeResults } from "@/lib/pipeline/views/eval-summary";
import type { CaseChange } from "./responses";

export const CASES_PER_PAGE = 50;

export interface RunComparison extends Omit<GateDecision, "cases"> {
  counts: Record<CaseChangeKind, number>;
  /** Which change `items` is a page of. */
  show: CaseChangeKind;
  items: CaseChange[];
}

/** Returns null if the run has no results. */
export async function summarizeRun(db: Db, project: string, id: string): Promise<EvalRunSummary | null> {
  const results = await selectEvalResults(db, project, id);
  const caseSet = hash("sha1", [...new Set(results.map(({ key }) => key))].sort().join());
  return results.length ? { summary: summarizeResults(results), caseSet } : null;
}

// An open page repeats the request after every new trace.
const decisionCache = new LRUCache<string, GateDecision>({ max: 4, ttl: 15_000, ttlAutopurge: true });

async function compareStoredRuns(
  db: Db,
  run: EvalRunRow,
  baselineId: string | undefined,
  query: { show?: CaseChangeKind; page: number; allowNew?: boolean },
): Promise<RunComparison> {
  // The gate's own default. With no baseline there is no verdict to give, and every case is listed as new.
  const allowNew = query.allowNew || !baselineId;
  // Deleting a trace deletes its result, and changes `lastDeletionAt`.
  const key = JSON.stringify([
    run.project,
    run.id,
    run.at,
    baselineId,
    allowNew,
    await getSetting(db, "lastDeletionAt"),
  ]);
  let decision = decisionCache.get(key);
  if (!decision) {
    const baseline = baselineId ? await selectEvalResults(db, run.project, baselineId) : [];
    decision = evaluateGate(baseline, await selectEvalResults(db, run.project, run.id), { k: run.k, allowNew });
    decisionCache.set(key, decision);
  }
  const { cases, ...rest } = decision;
  const show = query.show ?? CASE_CHANGE_KINDS.find((change) => cases[change].length) ?? "passing";
  const items = cases[show].slice((query.page - 1) * CASES_PER_PAGE, query.page * CASES_PER_PAGE);
  return {
    ...rest,
    counts: Object.fromEntries(
      CASE_CHANGE_KINDS.map((change) => [change, cases[change].length]),
    ) as RunComparison["counts"],
    show,
    items: items.map(({ change, reason, mustPass, shown, candidate, baseline }) => ({
      change,
      reason,
      mustPass,
      candidate: candidate.length ? shown : null,
      baseline: baseline[0] ?? null,
    })),
  };
}

export const runReports = { summarizeRun, compareStoredRuns };
