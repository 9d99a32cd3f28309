import type { ReactNode } from "react";
import { llmSetting, readEnvironmentLlm } from "@/lib/shared/outbound/llm-setting";
import { getProjectSetting } from "@/lib/features/projects/settings";
import { SettingCard } from "./setting-card";
import { type SettingField, SettingForm } from "./setting-form";
import { TestLlm } from "./test-llm";

const FIELDS: SettingField[] = [
  { key: "url", label: "Base URL", hint: "Any OpenAI-compatible API.", placeholder: "http://localhost:11434/v1" },
  { key: "model", label: "Model", placeholder: "qwen3:8b" },
  { key: "key", label: "API key", hint: "Local servers need none.", kind: "secret" },
  { key: "timeoutSeconds", label: "Timeout", hint: "In seconds, per call.", kind: "number" },
];

export async function LlmCard({ project }: { project: string }): Promise<ReactNode> {
  const setting = await getProjectSetting(project, llmSetting);
  const environmentLlm = !setting.value.url && readEnvironmentLlm();
  return (
    <SettingCard
      title="LLM"
      hint="Your own LLM diagnoses answers in any language. Once it is on, it is sent prompts, conversations, chunks and answers."
    >
      {environmentLlm && (
        <p className="text-muted wrap-anywhere">
          The server’s environment variables set {environmentLlm.model} at {new URL(environmentLlm.url).host}. Leave the
          base URL empty to use it.
        </p>
      )}
      <SettingForm setting={setting} fields={FIELDS} submit={{ path: "/api/v1/judge", label: "Save and turn on" }}>
        <TestLlm project={project} fields={FIELDS} />
      </SettingForm>
    </SettingCard>
  );
}
