import { requestJudgement, getJudgement, getJudgeStatus } from "@/lib/features/judge/judge";
import { judgeSetting } from "@/lib/pipeline/judge/judge-setting";
import { setUpJudge, testLlmSetting } from "@/lib/features/judge/set-up-judge";
import { llmSetting } from "@/lib/shared/outbound/llm-setting";
import { rulesSetting } from "@/lib/pipeline/traces/rules-setting";
import { judgeStatusSchema, judgementViewSchema, llmTestResultSchema } from "@/lib/features/judge/responses";
import { settingViewSchema } from "@/lib/features/projects/responses";
import { defineEndpoint, type Endpoint, projectQuerySchema } from "../endpoint";
import { buildSettingChangeSchema, createSettingEndpoints } from "./settings";

export const diagnosisEndpoints: Endpoint[] = [
  ...[llmSetting, judgeSetting, rulesSetting].flatMap(createSettingEndpoints),
  defineEndpoint({
    method: "GET",
    path: "/judge",
    summary: "Get the judge's state, last success, backlog and skipped answers",
    query: projectQuerySchema,
    response: judgeStatusSchema,
    run: ({ query }) => getJudgeStatus(query.project),
  }),
  defineEndpoint({
    method: "PUT",
    path: "/judge",
    summary: "Change fields of a project's llm setting, and turn its judge on",
    query: projectQuerySchema,
    body: buildSettingChangeSchema(llmSetting),
    response: settingViewSchema,
    run: ({ query, body: { expected, ...change } }) => setUpJudge(query.project, change, expected),
  }),
  defineEndpoint({
    method: "POST",
    path: "/judge/test",
    summary: "Test the LLM on a built-in example, with unsaved changes to the `llm` setting",
    query: projectQuerySchema,
    body: buildSettingChangeSchema(llmSetting),
    response: llmTestResultSchema,
    run: ({ query, body: { expected: _expected, ...change } }) => testLlmSetting(query.project, change),
  }),
  defineEndpoint({
    method: "GET",
    path: "/answers/:id/judgement",
    summary: "Get the judge's result for an answer, or the reason that it has none",
    response: judgementViewSchema,
    run: ({ id }) => getJudgement(id),
  }),
  defineEndpoint({
    method: "POST",
    path: "/answers/:id/judgement",
    summary: "Move an answer to the front of the LLM judge's queue",
    response: judgementViewSchema,
    run: ({ id }) => requestJudgement(id),
  }),
];
