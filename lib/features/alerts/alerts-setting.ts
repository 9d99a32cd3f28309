import * as z from "zod";
import type { ValidatedSetting } from "@/lib/features/projects/settings";
import { outboundUrlSchema } from "@/lib/shared/http-client";
import { assertKnownEnvironments } from "./live-environments";

const schema = z.object({
  /** A webhook's URL is a secret. */
  url: outboundUrlSchema.optional(),
  /** If empty, the project's default environment is watched. */
  environments: z.array(z.string().min(1).max(200)).max(20).default([]),
  /** 0 turns the alert off. */
  silenceMinutes: z.number().int().min(0).max(10_080).default(30),
});
export type AlertsSetting = z.infer<typeof schema>;

export const alertsSetting: ValidatedSetting<AlertsSetting> = {
  name: "alerts",
  schema,
  secrets: ["url"],
  validateChange: (db, project, next, stored) =>
    assertKnownEnvironments(
      db,
      project,
      next.environments.filter((name) => !stored.environments.includes(name)),
    ),
};
