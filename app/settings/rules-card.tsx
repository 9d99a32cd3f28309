import type { ReactNode } from "react";
import { parseRule } from "@/lib/diagnosis/instructions/parse-rules";
import { rulesSetting } from "@/lib/pipeline/traces/rules-setting";
import { getProjectSetting } from "@/lib/features/projects/settings";
import { RulesForm } from "./rules-form";
import { SettingCard } from "./setting-card";

export async function RulesCard({ project }: { project: string }): Promise<ReactNode> {
  const { rules } = rulesSetting.schema.parse((await getProjectSetting(project, rulesSetting)).value);
  const checks = rules.map(({ text }) =>
    [...new Set(parseRule(text).checks.map(({ kind }) => kind.replace("_", " ")))].join(" and "),
  );
  return (
    <SettingCard
      title="Team rules"
      hint="Checked in addition to the rules in the prompt. Write each as a prompt instruction. After a change, stored answers are diagnosed again."
    >
      <RulesForm project={project} rules={rules} checks={checks} />
    </SettingCard>
  );
}
