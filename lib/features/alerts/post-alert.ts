import type { NewAlert } from "@/db/alerts";
import { postJson, type RequestOptions } from "@/lib/shared/http-client";
import { escapeSlackText } from "@/lib/shared/outbound/escape-slack-text";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import { convertUnsetToNull } from "@/lib/pipeline/views/filter";

export type AlertMessage = Omit<NewAlert, "kind"> & { kind: NewAlert["kind"] | "test" };

/** One body serves both kinds of receiver: Slack-compatible services read `text`, and programs read `alert`. */
export async function postAlert(
  url: string,
  origin: string,
  alert: AlertMessage,
  options: RequestOptions,
): Promise<void> {
  const { id, kind, project, environment, text, path, at } = alert;
  const link = origin + path;
  const scopeLabel = environment === UNSET_LABEL ? project : `${project} (${environment})`;
  const body = {
    text: `${escapeSlackText(`${scopeLabel}: ${text}`)} <${link.replaceAll("&", "&amp;")}|Open in ragcause>`,
    alert: {
      id,
      kind,
      project,
      environment: convertUnsetToNull(environment),
      message: text,
      link,
      time: new Date(at).toISOString(),
    },
  };
  await postJson(url, body, { ...options, retry: { limit: 0 }, headers: { "idempotency-key": id } });
}
