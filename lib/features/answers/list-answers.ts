import * as z from "zod";
import { selectAnswerSummaries, type AnswerSummaryRow } from "@/db/list-answers";
import { getSortKey, selectSortedAnswers, type SortKey } from "@/db/sort-answers";
import { authorizeFilter } from "@/lib/features/auth/authorize";
import { AppError } from "@/lib/shared/errors";
import { answerSortSchema } from "@/lib/pipeline/views/answer-sort";
import { formatIsoTime } from "@/lib/shared/text/format";
import { toDollars, UNKNOWN_AMOUNT } from "@/lib/pipeline/views/cost";
import { convertUnsetToNull, UNDIAGNOSED, type AnswerFilter } from "@/lib/pipeline/views/filter";
import type { AnswerSummary } from "@/lib/pipeline/views/responses";

export const pageSchema = z.object({
  cursor: z
    .string()
    .regex(/^(?:-?\d{1,16}_)?\d{1,16}$/, "must be the nextCursor of a previous response")
    .optional(),
  sort: answerSortSchema.optional().describe("Descending. Answers with no duration or cost are last"),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});

/** Lists each field explicitly, so that a new column is not exposed by the API. */
export function toAnswerSummary(row: AnswerSummaryRow): AnswerSummary {
  const { id, traceId, project, question, basis, reason, comment, flagged, reviewed, fix } = row;
  return {
    id,
    traceId,
    project,
    question,
    basis,
    reason,
    comment,
    flagged,
    reviewed,
    fix,
    time: formatIsoTime(row.at),
    durationMs: row.durationUs === UNKNOWN_AMOUNT ? null : row.durationUs / 1000,
    cost: toDollars(row.cost),
    environment: convertUnsetToNull(row.environment),
    release: convertUnsetToNull(row.release),
    route: convertUnsetToNull(row.route),
    promptVersion: convertUnsetToNull(row.promptVersion),
    model: convertUnsetToNull(row.model),
    cause: row.cause === UNDIAGNOSED ? null : row.cause,
    outcome: convertUnsetToNull(row.outcome),
    plainRefusal: row.isPlainRefusal,
    rating: convertUnsetToNull(row.rating),
  };
}

export async function listAnswers(
  requestedFilter: AnswerFilter,
  page: z.input<typeof pageSchema> = {},
): Promise<{ items: AnswerSummary[]; nextCursor: string | null }> {
  const { cursor, limit, sort = "time" } = pageSchema.parse(page);
  const { db, filter } = await authorizeFilter(requestedFilter);
  const key = cursor?.split("_").map(Number);
  if (key && key.length !== (sort === "time" ? 1 : 2))
    throw new AppError("invalid_request", "Query parameter `cursor` is from a list with another `sort`.");
  const rows = await (sort === "time"
    ? selectAnswerSummaries(db, filter, { before: key?.[0], limit: limit + 1 })
    : selectSortedAnswers(db, filter, { sort, cursor: key as SortKey | undefined, limit: limit + 1 }));
  const lastRow = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map(toAnswerSummary),
    nextCursor: lastRow ? (sort === "time" ? [lastRow.at] : getSortKey(lastRow, sort)).join("_") : null,
  };
}
