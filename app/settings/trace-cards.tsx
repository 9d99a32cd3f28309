import type { ReactNode } from "react";
import { LABEL_KEYS_SETTING, type LabelKeys } from "@/lib/assembly/extraction/label-keys";
import { getProjectSetting } from "@/lib/features/projects/settings";
import { SCORE_RULES_SETTING } from "@/lib/ingest/scores/score-rules";
import { SettingCard } from "./setting-card";
import { type SettingField, SettingForm } from "./setting-form";

const ATTRIBUTE_FIELDS: Record<keyof LabelKeys, [label: string, hint: string]> = {
  route: ["Route", "Built in: route, intent"],
  promptVersion: ["Prompt version", "Built in: prompt_version"],
  release: ["Release", "Built in: service.version, release"],
  environment: ["Environment", "Built in: environment, env"],
  sessionId: ["Session", "Built in: session.id, thread_id"],
  userId: ["User", "Built in: user.id"],
  question: ["Question", "What the user typed"],
  answer: ["Answer", "The text that the user got"],
  chunks: ["Chunks", "A list of texts or documents"],
};

export async function AttributesCard({ project }: { project: string }): Promise<ReactNode> {
  const fields = Object.entries(ATTRIBUTE_FIELDS).map(([key, [label, hint]]): SettingField => ({
    key,
    label,
    hint,
    kind: "lines",
  }));
  return (
    <SettingCard
      title="Custom attribute names"
      hint="Span, resource or metadata keys in addition to the built-in ones, one per line. Saving reprocesses stored traces."
    >
      <SettingForm setting={await getProjectSetting(project, LABEL_KEYS_SETTING)} fields={fields} />
    </SettingCard>
  );
}

const SCORE_RULE_FIELDS: SettingField[] = [
  {
    key: "votes",
    label: "Thumbs-down when",
    hint: "One rule per line. Any other value of that score is a thumbs-up.",
    placeholder: "nps <= 6\nmood = angry",
    kind: "lines",
  },
  {
    key: "signals",
    label: "Evaluator scores",
    hint: "Names of scores that never count as user feedback.",
    kind: "lines",
  },
];

export async function ScoresCard({ project }: { project: string }): Promise<ReactNode> {
  return (
    <SettingCard
      title="Feedback scores"
      hint="Scores named like user-feedback, thumbs or csat already count as votes. Others are shown, and flag nothing."
    >
      <SettingForm setting={await getProjectSetting(project, SCORE_RULES_SETTING)} fields={SCORE_RULE_FIELDS} />
    </SettingCard>
  );
}
