import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ConnectGuide } from "@/components/setup/connect-guide";
import { SectionTabs } from "@/components/shell/section-tabs";
import { Shell } from "@/components/shell/shell";
import { resolveProject, type SearchParamsProps } from "@/components/shell/workspace";
import { getQueryValues } from "@/lib/pipeline/views/filter";

export const metadata: Metadata = { title: "Setup" };

export default async function SetupPage({ searchParams }: SearchParamsProps): Promise<ReactNode> {
  const { project } = await resolveProject(getQueryValues(await searchParams).project);
  return (
    <Shell
      section="/setup"
      project={project}
      tools={<SectionTabs section="/setup" project={project} current="Connect" />}
    >
      <ConnectGuide title="Connect your application" project={project} />
    </Shell>
  );
}
