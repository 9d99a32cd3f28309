import { LABEL_KEYS_SETTING } from "@/lib/assembly/extraction/label-keys";
import { getRecentIntake } from "@/lib/features/intake/recent-intake";
import { SCORE_RULES_SETTING } from "@/lib/ingest/scores/score-rules";
import { recentIntakeSchema } from "@/lib/features/intake/responses";
import { defineEndpoint, projectQuerySchema, type Endpoint } from "../endpoint";
import { createSettingEndpoints } from "./settings";

export const intakeEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "GET",
    path: "/intake",
    summary: "Show the last accepted request and the latest rejected ones, with reasons",
    query: projectQuerySchema.partial(),
    response: recentIntakeSchema,
    run: ({ query }) => getRecentIntake(query.project),
  }),
  ...createSettingEndpoints(LABEL_KEYS_SETTING),
  ...createSettingEndpoints(SCORE_RULES_SETTING),
];
