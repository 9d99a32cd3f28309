import type { ReactNode } from "react";
import { SectionTabs } from "@/components/shell/section-tabs";
import { Shell } from "@/components/shell/shell";

interface Props {
  project: string;
  tab: "Cases" | "Runs";
  children: ReactNode;
}

export function EvalsShell({ project, tab, children }: Props): ReactNode {
  return (
    <Shell section="/evals" project={project} tools={<SectionTabs section="/evals" project={project} current={tab} />}>
      {children}
    </Shell>
  );
}
