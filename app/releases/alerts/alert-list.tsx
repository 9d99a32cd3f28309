import { Bell, BellOff } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { Panel } from "@/components/ui/panel";
import { formatTime } from "@/lib/shared/text/format";
import { Link } from "@/components/ui/link";
import { UnknownEnvironments } from "@/components/setup/unknown-environments";
import { listAlerts } from "@/lib/features/alerts/list-alerts";
import type { AlertView } from "@/lib/features/alerts/responses";
import { buildHref } from "@/lib/shared/text/build-href";
import type { ReleaseViewProps } from "../releases-page";

const DELIVERY_STATE_TAGS: Record<AlertView["state"], ReactNode> = {
  delivered: <span className="tag bg-good-soft text-good">Delivered</span>,
  waiting: <span className="tag bg-warn-soft text-warn">Sending</span>,
  failed: <span className="tag bg-bad-soft text-bad">Not delivered</span>,
};

export async function AlertList({ query: { project } }: ReleaseViewProps): Promise<ReactNode> {
  const { on: isEnabled, unknownEnvironments, items } = await listAlerts(project);
  const renderSettingsLink = (className: string): ReactNode => (
    <Link href={buildHref("/settings", { project, tab: "notifications" })} className={className}>
      {isEnabled ? "Change the settings" : "Add a webhook"}
    </Link>
  );
  if (!items.length) {
    return (
      <EmptyState
        icon={isEnabled ? Bell : BellOff}
        title={isEnabled ? "No alerts so far" : "Alerts are off"}
        actions={renderSettingsLink("button")}
      >
        An alert goes to Slack or any webhook when the rate of a cause or of thumbs-down rises significantly, when a
        fixed group recurs, and when traces stop. The demo raises none.
        <div className="mt-3 text-left text-ink empty:hidden">
          <UnknownEnvironments names={unknownEnvironments} />
        </div>
      </EmptyState>
    );
  }
  return (
    <div className="space-y-4 p-4">
      <UnknownEnvironments names={unknownEnvironments} />
      <Panel
        title="Latest alerts"
        hint={isEnabled ? "One for each incident." : "Alerts are off, since the project has no webhook."}
        actions={renderSettingsLink("link")}
      >
        <ol className="divide-y">
          {items.map(({ id, time, environment, message, path, state, error }) => (
            <li
              key={id}
              className="relative flex flex-wrap items-start justify-between gap-x-6 gap-y-1 px-4 py-2.5 hover:bg-subtle/70"
            >
              <div className="min-w-0 flex-1 basis-80 wrap-anywhere">
                <Link href={path} className="font-medium after:absolute after:inset-0">
                  {message}
                </Link>
                <p className="text-xs leading-5 text-muted">
                  {[`${formatTime(time)} UTC`, environment, error].filter(Boolean).join(" · ")}
                </p>
              </div>
              {DELIVERY_STATE_TAGS[state]}
            </li>
          ))}
        </ol>
      </Panel>
    </div>
  );
}
