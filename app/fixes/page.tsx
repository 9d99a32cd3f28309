import type { Metadata } from "next";
import type { ReactNode } from "react";
import { FilterBar } from "@/components/answer-list/filter-bar";
import { NoAnswers } from "@/components/setup/no-answers";
import { InvalidQuery } from "@/components/ui/invalid-query";
import { parseOffset } from "@/components/ui/pager";
import { Shell } from "@/components/shell/shell";
import type { SearchParamsProps } from "@/components/shell/workspace";
import { Tabs } from "@/components/ui/tabs";
import { buildHref } from "@/lib/shared/text/build-href";
import { pickAttributeFilter } from "@/lib/pipeline/views/filter";
import { FixList } from "./fix-list";
import { listScopeMenus, readScope } from "./scope";

export const metadata: Metadata = { title: "Fixes" };

export default async function FixesPage({ searchParams }: SearchParamsProps): Promise<ReactNode> {
  const { scope, empty, query, problems } = await readScope(searchParams);
  const { project } = scope;
  const state = query.state === "fixed" ? "fixed" : "open";
  const tabs = [
    { name: "Open", href: buildHref("/fixes", scope) },
    { name: "Fixed", href: buildHref("/fixes", { project, ...pickAttributeFilter(scope), state: "fixed" }) },
  ];
  const choices = state === "open" ? await listScopeMenus(scope) : [];
  return (
    <Shell
      section="/fixes"
      project={empty ? query.project : project}
      tools={!empty && <Tabs tabs={tabs} current={state === "open" ? "Open" : "Fixed"} />}
    >
      {problems.length > 0 ? (
        <InvalidQuery errors={problems} fallbackHref={buildHref("/fixes", scope)} />
      ) : empty ? (
        <NoAnswers project={query.project} />
      ) : (
        <FilterBar
          path="/fixes"
          pageParameters={{ state: query.state }}
          filter={scope}
          defaults={undefined}
          choices={choices}
          builtInFilters={["attributes"]}
        >
          <FixList scope={scope} state={state} offset={parseOffset(query.offset)} />
        </FilterBar>
      )}
    </Shell>
  );
}
