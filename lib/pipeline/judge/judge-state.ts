import { hash } from "node:crypto";
import type { Db } from "@/db/db";
import { type JudgeRow, selectJudge } from "@/db/judge";
import { readSetting } from "@/db/project-settings";
import { DEMO_PROJECT } from "@/lib/shared/demo-project";
import { type Llm, llmSetting, resolveLlm } from "@/lib/shared/outbound/llm-setting";
import { judgeSetting, type JudgeSetting } from "./judge-setting";

interface StoredJudge {
  setting: JudgeSetting;
  row: JudgeRow;
}

export interface ActiveJudge extends StoredJudge {
  /** `connecting` lasts until the endpoint passes the connection test. */
  state: "connecting" | "running" | "failing" | "over_budget";
  llm: Llm;
  llmDigest: string;
}

export type JudgeState =
  ActiveJudge | (StoredJudge & { state: "off" | "no_model"; llm?: undefined; llmDigest?: undefined });

/** The share of the daily limit that only complaints and users' requests may spend. */
const RESERVED_SHARE = 0.2;

export function getCallLimit({ dailyLimit }: JudgeSetting, isUrgent: boolean): number {
  return isUrgent ? dailyLimit : Math.ceil((1 - RESERVED_SHARE) * dailyLimit);
}

/** Both the job and the status page use this, so the page always shows the state that the job acts on. */
export async function readJudgeState(db: Db, project: string): Promise<JudgeState> {
  const setting = await readSetting(db, project, judgeSetting);
  const projectLlm = await readSetting(db, project, llmSetting);
  const row = await selectJudge(db, project);
  const llm = resolveLlm(projectLlm);
  const isOnByDefault = llm !== null && !projectLlm.url && project !== DEMO_PROJECT;
  if (!(setting.enabled ?? isOnByDefault)) return { setting, row, state: "off" };
  if (!llm) return { setting, row, state: "no_model" };
  // A failure applies only to the setting that it occurred with, so a corrected setting is tested immediately.
  const llmDigest = hash("sha256", JSON.stringify(llm), "base64url").slice(0, 22);
  const judge = { setting, row, llm, llmDigest };
  if (row.failedWith === llmDigest) return { ...judge, state: "failing" };
  if (row.verifiedWith !== llmDigest) return { ...judge, state: "connecting" };
  return { ...judge, state: row.calls >= setting.dailyLimit ? "over_budget" : "running" };
}
