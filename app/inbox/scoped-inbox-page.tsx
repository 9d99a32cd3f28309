import type { ReactNode } from "react";
import { buildFilterMenus } from "@/components/answer-list/filter-menus";
import { FilterBar } from "@/components/answer-list/filter-bar";
import { NoAnswers } from "@/components/setup/no-answers";
import { readFilter } from "@/components/answer-list/read-filter";
import { SectionTabs } from "@/components/shell/section-tabs";
import { Shell } from "@/components/shell/shell";
import { resolveProject, type SearchParamsProps } from "@/components/shell/workspace";
import { pickAttributeFilter } from "@/lib/pipeline/views/filter";
import type { CalibrationScope } from "@/lib/pipeline/views/scope";
import { listFacets } from "@/lib/features/answers/list-facets";

interface Props extends SearchParamsProps {
  tab: string;
  path: string;
  pageParameters?: Record<string, string | undefined>;
  /** Adds the user, session and metadata filters. */
  hasAttributeFilters?: boolean;
  children: (scope: CalibrationScope) => ReactNode;
}

/** An inbox tab that filters by release and environment. A filter on the cause or on feedback would bias its sample. */
export async function ScopedInboxPage({
  tab,
  path,
  pageParameters,
  hasAttributeFilters,
  searchParams,
  children,
}: Props): Promise<ReactNode> {
  const { filter } = readFilter(await searchParams);
  const { project: requestedProject, release, environment } = filter;
  const { project, empty } = await resolveProject(requestedProject, environment);
  const scope = {
    project,
    ...(release && { release }),
    ...(environment && { environment }),
    ...(hasAttributeFilters && pickAttributeFilter(filter)),
  };
  const choices = buildFilterMenus(await listFacets({ project }), scope, undefined).filter(
    ({ key }) => key === "release" || key === "environment",
  );
  return (
    <Shell section="/inbox" project={project} tools={<SectionTabs section="/inbox" current={tab} project={project} />}>
      {empty || !project ? (
        <NoAnswers project={project} />
      ) : (
        <FilterBar
          path={path}
          filter={scope}
          defaults={undefined}
          choices={choices}
          builtInFilters={hasAttributeFilters ? ["attributes"] : []}
          pageParameters={pageParameters}
          fillsHeight
        >
          {children({ ...scope, project })}
        </FilterBar>
      )}
    </Shell>
  );
}
