import type { ReactNode } from "react";
import { MASKING_SETTING } from "@/lib/ingest/masking/masking";
import { RETENTION_SETTING } from "@/lib/features/privacy/retention";
import { getProjectSetting } from "@/lib/features/projects/settings";
import { EraseUserForm } from "./erase-user-form";
import { RetentionForm } from "./retention-form";
import { SettingCard } from "./setting-card";
import { SettingForm } from "./setting-form";

export async function MaskingCard({ project }: { project: string }): Promise<ReactNode> {
  return (
    <SettingCard
      title="Masking"
      hint="Applied to new data before it is stored. Credentials are always masked. The same value always gets the same mask, so claims can still be checked."
    >
      <SettingForm
        setting={await getProjectSetting(project, MASKING_SETTING)}
        fields={[
          { key: "emails", label: "Email addresses", kind: "checkbox" },
          { key: "phones", label: "Phone numbers", kind: "checkbox" },
          { key: "cards", label: "Card numbers", kind: "checkbox" },
          {
            key: "patterns",
            label: "Custom patterns",
            hint: "RE2 syntax, one per line",
            placeholder: String.raw`CUST-\d{6}`,
            kind: "lines",
          },
        ]}
      />
    </SettingCard>
  );
}

export async function RetentionCard({ project }: { project: string }): Promise<ReactNode> {
  return (
    <SettingCard
      title="Retention"
      hint="Reviewed answers, golden cases, eval runs and each release’s totals are kept. To limit the size instead, start the server with --max-gb."
    >
      <RetentionForm setting={await getProjectSetting(project, RETENTION_SETTING)} />
    </SettingCard>
  );
}

export async function EraseCard({ project }: { project: string }): Promise<ReactNode> {
  return (
    <SettingCard
      title="Delete an end user"
      hint="Deletes their traces and votes, and the golden cases and eval results created from their answers. This cannot be undone. To delete one trace, open its answer."
    >
      <EraseUserForm project={project} />
    </SettingCard>
  );
}
