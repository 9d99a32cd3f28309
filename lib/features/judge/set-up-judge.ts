import type { Db } from "@/db/db";
import { readSetting } from "@/db/project-settings";
import { authorizeAction } from "@/lib/features/auth/authorize";
import type { SettingView } from "@/lib/features/projects/responses";
import { type Llm, llmSetting, resolveLlm } from "@/lib/shared/outbound/llm-setting";
import { changeProjectSetting, mergeSettingChange } from "@/lib/features/projects/settings";
import { AppError } from "@/lib/shared/errors";
import { judgeSetting } from "@/lib/pipeline/judge/judge-setting";
import { readJudgeState } from "@/lib/pipeline/judge/judge-state";
import { testConnection } from "@/lib/pipeline/judge/test-connection";
import type { LlmTestResult } from "./responses";

type Change = Record<string, unknown>;

async function resolveChangedLlm(db: Db, project: string, change: Change): Promise<Llm> {
  const setting = mergeSettingChange(llmSetting, await readSetting(db, project, llmSetting), change);
  // A partly filled form must not fall back to the environment's model.
  const llm = setting.model && !setting.url ? null : resolveLlm(setting);
  if (!llm) throw new AppError("invalid_request", `Missing field \`${setting.url ? "model" : "url"}\`.`);
  return llm;
}

/** Tests the project's LLM setting with `change` applied, and stores nothing. */
export async function testLlmSetting(project: string, change: Change): Promise<LlmTestResult> {
  const { db } = await authorizeAction("admin", project);
  const llm = await resolveChangedLlm(db, project, change);
  const startTime = performance.now();
  const isCorrect = await testConnection(llm);
  return { isCorrect, durationMs: Math.round(performance.now() - startTime) };
}

/** Changes the project's LLM setting, and turns its judge on. */
export async function setUpJudge(project: string, change: Change, expected?: Change): Promise<SettingView> {
  await resolveChangedLlm((await authorizeAction("admin", project)).db, project, change);
  const view = await changeProjectSetting(project, llmSetting, change, expected);
  await changeProjectSetting(project, judgeSetting, { enabled: true });
  return view;
}

/** False if the judge is on, or if the team has turned it off. */
export async function shouldOfferJudge(project: string): Promise<boolean> {
  const { llm, setting } = await readJudgeState((await authorizeAction("read", project)).db, project);
  return !llm && setting.enabled !== false;
}
