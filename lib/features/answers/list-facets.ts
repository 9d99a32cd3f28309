import * as z from "zod";
import { selectLabelValues } from "@/db/label-counts";
import { memoizeByRevision } from "@/db/memoize-by-revision";
import { authorizeAction } from "@/lib/features/auth/authorize";
import { filterSchema, projectNameSchema } from "@/lib/pipeline/views/filter";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import { countFacets, DEFAULT_FACET_LIMIT } from "./count-facets";
import type { Facets } from "./responses";

const MAX_LISTED_ROUTES = 200;

export const facetQuerySchema = z.object({
  project: projectNameSchema,
  environment: filterSchema.shape.environment,
  search: z.string().max(500).optional().describe("A substring of the value, in any case"),
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .max(10_000)
    .optional()
    .describe(`For each label. The default is ${DEFAULT_FACET_LIMIT}`),
});

const getDefaultFacets = memoizeByRevision(countFacets);

export async function listFacets({ project, ...query }: Partial<z.infer<typeof facetQuerySchema>>): Promise<Facets> {
  const { db, reports } = await authorizeAction("read", project);
  const facetQuery = { ...query, project: project ?? "" };
  // A search reads every value, whereas the default query reads one page of an index.
  return await (query.search || query.limit ? reports.countFacets(facetQuery) : getDefaultFacets(db, facetQuery));
}

/** Lists the most frequent routes of `project`. */
export async function listRoutes(project: string | undefined): Promise<string[]> {
  const { db } = await authorizeAction("read", project);
  const rows = await selectLabelValues(db, { project: project ?? "", label: "route" }, MAX_LISTED_ROUTES);
  return rows.map(({ value }) => value).filter((route) => route !== UNSET_LABEL);
}
