import * as z from "zod";
import { selectEarlierRuns, selectRun, selectRuns, type EvalRunRow } from "@/db/eval-runs";
import { authorizeAction } from "@/lib/features/auth/authorize";
import { isEvalTrace } from "@/lib/assembly/eval-trace";
import { AppError } from "@/lib/shared/errors";
import { CASE_CHANGE_KINDS } from "./pair-cases";
import { resultSchema, type EvalResult } from "@/lib/pipeline/views/eval-result";
import type { RunComparison } from "./run-reports";
import type { EvalSummary } from "@/lib/pipeline/views/eval-summary";

const RUNS_PER_PAGE = 50;
const project = z.string().max(200);

export const runsQuerySchema = z.object({ project, cursor: z.coerce.number().int().min(0).optional() });
export const runQuerySchema = z.object({
  project,
  baseline: z.string().max(100).optional(),
  show: z.enum(CASE_CHANGE_KINDS).optional(),
  /** As `gate --allow-new`. */
  allowNew: z.stringbool().optional(),
  page: z.coerce.number().int().min(1).max(1e6).default(1),
});
export const resultsSchema = z.object({
  results: z.array(
    resultSchema.refine(
      ({ traceId }) => isEvalTrace(traceId ?? ""),
      "must have the traceId that `ragcause eval` assigned",
    ),
  ),
});

export interface EvalRun extends EvalSummary {
  id: string;
  time: string;
  k: number;
}

const toEvalRun = ({ id, at, k, summary }: EvalRunRow): EvalRun => ({
  id,
  time: new Date(at).toISOString(),
  k,
  ...summary,
});

export async function addResults(project: string, id: string, results: EvalResult[]): Promise<{ stored: number }> {
  const { writer } = await authorizeAction("ingest", project);
  if (!/^[\w-]{1,100}$/.test(id))
    throw new AppError("invalid_request", "Invalid run id: must be 1 to 100 letters, digits, underscores or hyphens.");
  if (!(await writer.storeResults(project, id, results)))
    throw new AppError("conflict", `Run "${id}" is already finished.`);
  return { stored: results.length };
}

/** Returns null if the run has no results. */
export async function finishRun(project: string, id: string, k: number): Promise<{ id: string } | null> {
  const { writer, reports } = await authorizeAction("ingest", project);
  const runSummary = await reports.summarizeRun(project, id);
  if (runSummary) await writer.storeRun({ project, id, k, ...runSummary });
  return runSummary && { id };
}

/** Newest first. */
export async function listRuns(
  query: z.infer<typeof runsQuerySchema>,
): Promise<{ items: EvalRun[]; nextCursor: string | null }> {
  const { db } = await authorizeAction("read", query.project);
  const rows = await selectRuns(db, query.project, RUNS_PER_PAGE + 1, query.cursor);
  const nextCursor = rows.length > RUNS_PER_PAGE ? String(rows[RUNS_PER_PAGE - 1]?.at) : null;
  return { items: rows.slice(0, RUNS_PER_PAGE).map(toEvalRun), nextCursor };
}

export type RunView = { run: EvalRun; baseline: EvalRun | null } & RunComparison;

/** A run against a baseline: by default the last earlier run of the same cases, or else the last earlier one. */
export async function getRun(id: string, query: z.infer<typeof runQuerySchema>): Promise<RunView | null> {
  const { db, reports } = await authorizeAction("read", query.project);
  const run = await selectRun(db, query.project, id);
  if (!run) return null;
  const earlierRuns = await selectEarlierRuns(db, run, RUNS_PER_PAGE);
  const baseline = query.baseline
    ? await selectRun(db, query.project, query.baseline)
    : (earlierRuns.find(({ caseSet }) => caseSet === run.caseSet) ?? earlierRuns[0]);
  if (query.baseline && !baseline) return null;
  if (baseline && baseline.k !== run.k)
    throw new AppError(
      "invalid_request",
      `The runs were scored with different values of k: ${baseline.k} and ${run.k}.`,
    );
  const comparison = await reports.compareStoredRuns(run, baseline?.id, query);
  return { run: toEvalRun(run), baseline: baseline ? toEvalRun(baseline) : null, ...comparison };
}

export async function deleteRun(project: string, id: string): Promise<{ id: string } | null> {
  const { db, writer, actor } = await authorizeAction("admin", project);
  if (!(await selectRun(db, project, id))) return null;
  await writer.deleteRunRows(project, id);
  await writer.insertAuditEntry(actor, project, `Deleted eval run ${id}`);
  return { id };
}
