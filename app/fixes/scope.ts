import { buildFilterMenus, type FilterMenu } from "@/components/answer-list/filter-menus";
import { readFilter } from "@/components/answer-list/read-filter";
import { resolveProject, type SearchParamsProps } from "@/components/shell/workspace";
import type { QueryParameterError } from "@/components/ui/invalid-query";
import { listFacets } from "@/lib/features/answers/list-facets";
import type { FixListScope } from "@/lib/features/fixes/list-fixes";
import { getQueryValues, pickAttributeFilter } from "@/lib/pipeline/views/filter";

export async function readScope(
  searchParams: SearchParamsProps["searchParams"],
): Promise<{ scope: FixListScope; empty: boolean; query: Record<string, string>; problems: QueryParameterError[] }> {
  const query = getQueryValues(await searchParams);
  const { project = "default", empty } = await resolveProject(query.project, query.environment);
  const scopeEntries = Object.entries({ environment: query.environment, release: query.release }).filter(
    ([, value]) => value,
  );
  const { filter, problems } = readFilter(query);
  const scope = { project, ...Object.fromEntries(scopeEntries), ...pickAttributeFilter(filter) };
  return { scope, empty, query, problems };
}

export const isFiltered = (scope: FixListScope): boolean => Object.keys(scope).some((key) => key !== "project");

export async function listScopeMenus(scope: FixListScope): Promise<FilterMenu[]> {
  const menus = buildFilterMenus(await listFacets({ project: scope.project }), scope, undefined);
  return menus.filter(({ key }) => key === "release" || key === "environment");
}
