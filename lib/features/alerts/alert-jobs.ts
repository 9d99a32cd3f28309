import { selectAlert } from "@/db/alerts";
import { readSetting, readSettings } from "@/db/project-settings";
import { DAY_MS } from "@/lib/features/releases/days";
import type { Job, JobHandler } from "@/lib/server/job";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { alertsSetting } from "./alerts-setting";
import { findAlerts } from "./find-alerts";
import { postAlert } from "./post-alert";

const TIMEOUT_MS = 10_000;
/** An older alert is not retried. */
const MAX_AGE_MS = 3 * DAY_MS;

export const detectAlertsJob: Job = {
  name: "find alerts",
  everyMs: 60_000,
  async run({ db, writer }) {
    for (const [project, setting] of await readSettings(db, alertsSetting)) {
      if (!setting.url) continue;
      // After a restart, exporters get the whole threshold to catch up before a silence is reported.
      const silenceMinutes = process.uptime() >= 60 * setting.silenceMinutes ? setting.silenceMinutes : 0;
      for (const alert of await findAlerts(db, project, { ...setting, silenceMinutes }, Date.now()))
        await writer.raiseAlert(alert);
    }
  },
};

export const alertHandler: JobHandler = {
  concurrency: 20,
  leaseMs: 3 * TIMEOUT_MS,
  backoff: { firstMs: 15_000, maxMs: 30 * 60_000 },
  async run({ db, writer, config }, job) {
    const alert = await selectAlert(db, job);
    if (alert?.deliveredAt !== null) return;
    const { url } = await readSetting(db, alert.project, alertsSetting);
    const origin = config.url ?? `http://127.0.0.1:${config.port}`;
    // Shutdown waits for the call. An aborted call might have been received, and would then be sent twice.
    const error = url
      ? await postAlert(url, origin, alert, { timeoutMs: TIMEOUT_MS }).then(() => null, getErrorMessage)
      : "The webhook was removed.";
    const hasFailed = error !== null && (!url || Date.now() - alert.at > MAX_AGE_MS);
    const deliveredAt = error === null ? Date.now() : null;
    await writer.updateAlertDelivery(alert, { attempts: alert.attempts + 1, hasFailed, deliveredAt, error });
    if (error !== null && !hasFailed) throw new Error(error);
  },
};
