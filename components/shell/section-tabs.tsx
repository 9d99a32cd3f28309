import type { ReactNode } from "react";
import { listPermittedActions } from "@/lib/shared/caller";
import { buildHref } from "@/lib/shared/text/build-href";
import { Tabs } from "../ui/tabs";
import { canAccessPage, type NavigationSection, SECTION_TABS } from "./sections";
import { loadWorkspace } from "./workspace";

interface Props {
  section: NavigationSection;
  current: string;
  project: string | undefined;
  environment?: string;
}

export async function SectionTabs({ section, current, ...scope }: Props): Promise<ReactNode> {
  const actions = listPermittedActions((await loadWorkspace()).caller, scope.project);
  const tabs = Object.entries(SECTION_TABS[section] ?? {})
    .filter(([, path]) => canAccessPage(path, actions))
    .map(([name, path]) => ({ name, href: buildHref(path, scope) }));
  return <Tabs tabs={tabs} current={current} />;
}
