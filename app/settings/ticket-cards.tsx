import type { ReactNode } from "react";
import { GITHUB_SETTING, TICKET_WEBHOOK_SETTING } from "@/lib/features/fixes/tickets/settings";
import { getProjectSetting } from "@/lib/features/projects/settings";
import { SettingCard } from "./setting-card";
import { SettingForm } from "./setting-form";

export async function GitHubCard({ project }: { project: string }): Promise<ReactNode> {
  return (
    <SettingCard
      title="Tickets on GitHub"
      hint="An issue quotes users’ questions and answers, so choose a private repository."
    >
      <SettingForm
        setting={await getProjectSetting(project, GITHUB_SETTING)}
        fields={[
          { key: "repository", label: "Repository", placeholder: "owner/name" },
          { key: "token", label: "Token", kind: "secret", hint: "With read and write access to its issues" },
          { key: "url", label: "API URL", hint: "For GitHub Enterprise Server: https://HOST/api/v3" },
        ]}
      />
    </SettingCard>
  );
}

export async function TicketWebhookCard({ project }: { project: string }): Promise<ReactNode> {
  return (
    <SettingCard title="Tickets by webhook" hint="Each ticket is posted as JSON, with a text field for chat services.">
      <SettingForm
        setting={await getProjectSetting(project, TICKET_WEBHOOK_SETTING)}
        fields={[{ key: "url", label: "Ticket webhook URL", kind: "secret", placeholder: "https://" }]}
      />
    </SettingCard>
  );
}
