import type { ReactNode } from "react";
import { UnknownEnvironments } from "@/components/setup/unknown-environments";
import { alertsSetting } from "@/lib/features/alerts/alerts-setting";
import { listAlerts } from "@/lib/features/alerts/list-alerts";
import { getProjectSetting } from "@/lib/features/projects/settings";
import { SettingCard } from "./setting-card";
import { type SettingField, SettingForm } from "./setting-form";
import { TestWebhook } from "./test-webhook";

const FIELDS: SettingField[] = [
  {
    key: "url",
    kind: "secret",
    label: "Webhook",
    placeholder: "https://hooks.slack.com/services/…",
    hint: "Slack's incoming webhook, or any URL that accepts JSON.",
  },
  {
    key: "environments",
    kind: "lines",
    label: "Environments",
    hint: "One per line. Defaults to production, or else the busiest environment.",
  },
  {
    key: "silenceMinutes",
    kind: "number",
    label: "Inactivity timeout (minutes)",
    hint: "Alert after this long with no traces, during hours that usually have traffic. 0 disables it.",
  },
];

export async function AlertsCard({ project }: { project: string }): Promise<ReactNode> {
  const setting = await getProjectSetting(project, alertsSetting);
  return (
    <SettingCard
      title="Alerts"
      hint="One message when the rate of a cause or of thumbs-down rises significantly, when a fixed group recurs, and when traces stop."
    >
      <UnknownEnvironments names={(await listAlerts(project)).unknownEnvironments} />
      <SettingForm setting={setting} fields={FIELDS}>
        <TestWebhook project={project} />
      </SettingForm>
    </SettingCard>
  );
}
