"use client";

import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import type { SettingView } from "@/lib/features/projects/responses";
import { formatCount } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { SettingForm, type SettingField } from "./setting-form";

const FIELDS: SettingField[] = [
  { key: "days", label: "Delete traces after", hint: "Days since they arrived", placeholder: "Never", kind: "number" },
];

/**
 * A saved retention period takes effect immediately, so the form first confirms the number of answers that it will
 * delete.
 */
export function RetentionForm({ setting }: { setting: SettingView }): ReactNode {
  async function confirmDeletion({ days }: Record<string, unknown>): Promise<boolean> {
    if (typeof days !== "number") return true;
    const path = buildHref("/api/v1/settings/retention/preview", { project: setting.project, days: String(days) });
    const { answers } = await callApi<{ answers: number }>("GET", path);
    return window.confirm(
      `Keep traces for ${days} ${days === 1 ? "day" : "days"}? This deletes ${formatCount(answers, "answer")} of ` +
        `${setting.project} now, and others as they reach that age. This cannot be undone.`,
    );
  }
  return <SettingForm setting={setting} fields={FIELDS} confirmChange={confirmDeletion} />;
}
