import * as z from "zod";
import { countAnswersByDimension } from "@/db/counts";
import { selectLabelValue, selectPreviousValue } from "@/db/label-counts";
import { authorizeAction, authorizeFilter } from "@/lib/features/auth/authorize";
import { addMetadataFilters, filterSchema, type AnswerFilter } from "@/lib/pipeline/views/filter";
import { AppError } from "@/lib/shared/errors";
import { parseJsonText, type JsonText } from "@/lib/shared/json-text";
import { rankEnvironments } from "./environments";
import type { MixPage, ReleasePage } from "./responses";
import { MIX_SPLITS, type LabelSplit } from "./splits";

const DEFAULT_MIX_LIMIT = 50;
const MAX_LIMIT = 1000;

const pageFields = {
  search: z.string().max(500).optional().describe("A substring of the value, in any case"),
  offset: z.coerce.number().int().min(0).max(1e9).optional(),
  limit: z.coerce.number().int().min(1).max(MAX_LIMIT).optional().describe("For each project and environment"),
};

export const mixSchema = addMetadataFilters(
  filterSchema.omit({ q: true, traceId: true }).extend({ by: z.enum(MIX_SPLITS).default("release"), ...pageFields }),
);
export const releaseQuerySchema = addMetadataFilters(filterSchema.extend(pageFields));

/** No rollup has these columns, so a count would ignore them. */
const LIST_ONLY_FILTERS = ["q", "traceId", "fix", "document", "chunk", "use"] as const;

function assertCountable(filter: AnswerFilter): void {
  const name = LIST_ONLY_FILTERS.find((key) => filter[key]);
  if (name)
    throw new AppError("invalid_request", `The failure mix cannot be filtered by \`${name}\`. Use GET /answers.`);
}

/** The failure mix, split one way. Eval runs are left out unless their environment is named. */
export async function listMixAsJson({
  by,
  search,
  offset,
  limit,
  ...query
}: z.infer<typeof mixSchema>): Promise<JsonText<MixPage>> {
  const { reports, filter } = await authorizeFilter(query);
  assertCountable(query);
  return await reports.serializeMix(filter, by, { search, offset, limit: limit ?? DEFAULT_MIX_LIMIT });
}

export async function listMix(query: z.infer<typeof mixSchema>): Promise<MixPage> {
  return parseJsonText(await listMixAsJson(query));
}

/** Lists every release, unless `query` has `search`, `offset` or `limit`. */
export async function listReleasesAsJson({
  search,
  offset,
  limit,
  ...query
}: z.infer<typeof releaseQuerySchema>): Promise<JsonText<ReleasePage>> {
  const { reports, filter } = await authorizeFilter(query);
  assertCountable(query);
  const pageQuery = search || offset || limit ? { search, offset, limit: limit ?? MAX_LIMIT } : undefined;
  return await reports.serializeReleases(filter, "release", pageQuery);
}

/** The default environment is first. */
export async function listEnvironments(project: string): Promise<string[]> {
  const { db, filter } = await authorizeFilter({ project });
  return rankEnvironments(await countAnswersByDimension(db, filter, ["environment"]));
}

/**
 * Looks up `value`, or else the latest value of `label`, and the value that appeared before it. Returns undefined if
 * the environment has no such value.
 */
export async function findWithPredecessor(
  scope: { project: string; environment: string; label: LabelSplit },
  value?: string,
): Promise<{ value: string; predecessor: string | undefined } | undefined> {
  const { db } = await authorizeAction("read", scope.project);
  const name = value ?? (await selectPreviousValue(db, scope, Number.MAX_SAFE_INTEGER));
  const row = name === undefined ? undefined : await selectLabelValue(db, scope, name);
  return row && { value: row.value, predecessor: await selectPreviousValue(db, scope, row.firstAt) };
}
