import { Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { Shell } from "@/components/shell/shell";
import { resolveProject, isUserProject, loadWorkspace, type SearchParamsProps } from "@/components/shell/workspace";
import { Tabs } from "@/components/ui/tabs";
import { hasPermission } from "@/lib/shared/caller";
import { buildHref } from "@/lib/shared/text/build-href";
import { getQueryValues } from "@/lib/pipeline/views/filter";
import { ProjectNameForm } from "./project-name-form";
import { SETTINGS_TABS } from "./tabs";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage({ searchParams }: SearchParamsProps): Promise<ReactNode> {
  const query = getQueryValues(await searchParams);
  const { project: selectedProject } = await resolveProject(query.project);
  const project = selectedProject ?? "default";
  const isAdmin = hasPermission((await loadWorkspace()).caller, "admin", project);
  const tabNames = Object.keys(SETTINGS_TABS);
  const currentTab = tabNames.find((name) => name.toLowerCase() === query.tab) ?? tabNames[0] ?? "";
  const isPerProject = currentTab !== "Access";
  const tabs = tabNames.map((name) => ({
    name,
    href: buildHref("/settings", { project: selectedProject, tab: name.toLowerCase() }),
  }));
  return (
    <Shell section="/settings" project={selectedProject} tools={isAdmin && <Tabs tabs={tabs} current={currentTab} />}>
      <div key={project + currentTab} className="mx-auto max-w-4xl space-y-4 p-4">
        {!isAdmin && <EmptyState icon={Lock} title="Only an admin of this project can see its settings" />}
        {isAdmin && isPerProject && !(await isUserProject(selectedProject)) && (
          <ProjectNameForm project={selectedProject} tab={currentTab.toLowerCase()} />
        )}
        {isAdmin &&
          (selectedProject || !isPerProject) &&
          SETTINGS_TABS[currentTab]?.map((Card, index) => <Card key={index} project={project} />)}
      </div>
    </Shell>
  );
}
