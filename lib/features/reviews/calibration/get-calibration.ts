import * as z from "zod";
import { selectSummariesByTimestamp } from "@/db/list-answers";
import { authorizeAction } from "@/lib/features/auth/authorize";
import { toAnswerSummary } from "@/lib/features/answers/list-answers";
import { addAttributeFilters, pickAttributeFilter } from "@/lib/pipeline/views/filter";
import type { AnswerSummary } from "@/lib/pipeline/views/responses";
import { reviewScopeSchema } from "@/lib/pipeline/views/scope";
import type { CalibrationReport } from "./calibration-report";
import type { GraderView } from "./responses";
import { GROUND_TRUTH_SOURCES } from "./ground-truth";

const reportFieldsSchema = reviewScopeSchema.extend({ against: z.enum(GROUND_TRUTH_SOURCES).optional() });
export const calibrationSchema = addAttributeFilters(reportFieldsSchema);

const labelSchema = z.string().max(2000);
export const cellSchema = addAttributeFilters(
  reportFieldsSchema.extend({
    grader: labelSchema,
    truth: labelSchema,
    said: labelSchema,
    cursor: z.coerce.number().int().min(0).default(0),
  }),
);

const PAGE_SIZE = 100;

async function loadReport(query: z.infer<typeof calibrationSchema>): Promise<CalibrationReport> {
  const { against, project, release, environment } = query;
  const { reports } = await authorizeAction("read", project);
  return await reports.buildCalibrationReport(
    { project, release, environment, ...pickAttributeFilter(query) },
    against,
  );
}

/** How well each grader agrees with the ground truth. */
export async function getCalibration(
  query: z.infer<typeof calibrationSchema>,
): Promise<Omit<CalibrationReport, "graders"> & { graders: GraderView[] }> {
  const { graders, ...rest } = await loadReport(query);
  return {
    ...rest,
    graders: graders.map((grader) => ({
      ...grader,
      cells: grader.cells.map(({ truth, said, count }) => ({ truth, said, count })),
    })),
  };
}

/** The answers behind one cell of a grader's confusion matrix. */
export async function listCellAnswers(
  query: z.infer<typeof cellSchema>,
): Promise<{ name: string | null; count: number; items: AnswerSummary[]; nextCursor: string | null }> {
  const grader = (await loadReport(query)).graders.find(({ id }) => id === query.grader);
  const times =
    grader?.cells.find(({ truth: actual, said: predicted }) => actual === query.truth && predicted === query.said)
      ?.times ?? [];
  const end = query.cursor + PAGE_SIZE;
  const rows = await selectSummariesByTimestamp(
    (await authorizeAction("read", query.project)).db,
    times.slice(query.cursor, end),
  );
  return {
    name: grader?.name ?? null,
    count: times.length,
    items: rows.map(toAnswerSummary),
    nextCursor: end < times.length ? String(end) : null,
  };
}
