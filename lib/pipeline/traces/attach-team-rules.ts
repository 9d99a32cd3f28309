import type { Db } from "@/db/db";
import { readSetting } from "@/db/project-settings";
import type { Answer } from "@/lib/assembly/answer";
import { rulesSetting } from "./rules-setting";

/** Returns `answer` with the project's rules that apply to its route and prompt version. */
export async function attachTeamRules(db: Db, answer: Answer): Promise<Answer> {
  const { rules } = await readSetting(db, answer.project, rulesSetting);
  const applicableRules = rules.filter(
    ({ route, promptVersion }) =>
      (route ?? answer.route) === answer.route && (promptVersion ?? answer.promptVersion) === answer.promptVersion,
  );
  return applicableRules.length > 0 ? { ...answer, teamRules: applicableRules.map(({ text }) => text) } : answer;
}
