import { randomUUID } from "node:crypto";
import { selectAlerts } from "@/db/alerts";
import { readSetting } from "@/db/project-settings";
import { authorizeAction } from "@/lib/features/auth/authorize";
import { buildHref } from "@/lib/shared/text/build-href";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import { AppError } from "@/lib/shared/errors";
import { convertUnsetToNull } from "@/lib/pipeline/views/filter";
import { alertsSetting } from "./alerts-setting";
import { listLiveEnvironments } from "./live-environments";
import { postAlert } from "./post-alert";
import type { AlertList } from "./responses";

const MAX_LISTED_ALERTS = 200;

/** The latest first. */
export async function listAlerts(project: string): Promise<AlertList> {
  const { db } = await authorizeAction("read", project);
  const rows = await selectAlerts(db, { project }, MAX_LISTED_ALERTS);
  const { url, environments } = await readSetting(db, project, alertsSetting);
  const liveEnvironments = environments.length ? await listLiveEnvironments(db, project) : [];
  return {
    on: Boolean(url),
    unknownEnvironments: environments.filter(
      (name) => !liveEnvironments.some(({ environment }) => environment === name),
    ),
    items: rows.map(({ id, kind, environment, text, path, at, hasFailed, deliveredAt, attempts, error }) => ({
      id,
      kind,
      environment: convertUnsetToNull(environment),
      message: text,
      path,
      time: new Date(at).toISOString(),
      state: deliveredAt !== null ? "delivered" : hasFailed ? "failed" : "waiting",
      attempts,
      error,
    })),
  };
}

/** Posts to `testUrl`, or else to the saved webhook. */
export async function sendTestAlert(project: string, testUrl?: string): Promise<{ sent: string }> {
  const { db, url: origin } = await authorizeAction("admin", project);
  const url = testUrl ?? (await readSetting(db, project, alertsSetting)).url;
  if (!url) throw new AppError("failed_precondition", "Missing field `url`: no webhook is configured.");
  const text = "This is a test. Alerts will arrive here.";
  const path = buildHref("/releases/alerts", { project });
  await postAlert(
    url,
    origin,
    { id: randomUUID(), kind: "test", project, environment: UNSET_LABEL, text, path, at: Date.now() },
    {},
  );
  return { sent: text };
}
