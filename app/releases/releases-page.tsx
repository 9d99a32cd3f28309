import type { ReactNode } from "react";
import { NoAnswers } from "@/components/setup/no-answers";
import { SectionTabs } from "@/components/shell/section-tabs";
import { Shell } from "@/components/shell/shell";
import { resolveProject, type SearchParamsProps } from "@/components/shell/workspace";
import { getQueryValues } from "@/lib/pipeline/views/filter";

export interface ReleaseViewProps {
  query: Record<string, string | undefined> & { project: string };
}

interface Props extends SearchParamsProps {
  name: string;
  view: (props: ReleaseViewProps) => Promise<ReactNode>;
}

export async function ReleasesPage({ searchParams, name, view: View }: Props): Promise<ReactNode> {
  const query = getQueryValues(await searchParams);
  const { project, empty } = await resolveProject(query.project, query.environment);
  const tabs = <SectionTabs section="/releases" current={name} project={project} environment={query.environment} />;
  return (
    <Shell section="/releases" project={project} tools={tabs}>
      {empty || project === undefined ? <NoAnswers project={project} /> : <View query={{ ...query, project }} />}
    </Shell>
  );
}
