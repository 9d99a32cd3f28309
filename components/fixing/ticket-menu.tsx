"use client";

import { useQuery } from "@tanstack/react-query";
import { Check, ExternalLink, Send, Ticket } from "lucide-react";
import { type ReactNode, useId } from "react";
import type { TicketDelivery, TicketView } from "@/lib/features/fixes/responses";
import type { TicketTarget } from "@/lib/features/fixes/tickets/tickets";
import { formatTime } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { callApi } from "../api/call-api";
import { CopyButton } from "../ui/copy-button";
import { Link } from "../ui/link";
import { Popover } from "../ui/popover";
import { IfPermitted } from "../shell/permissions";
import { useRequest } from "../api/use-request";

const TICKET_TARGET_LABELS: { target: TicketTarget; action: string; sentLabel: string; setupLabel: string }[] = [
  { target: "github", action: "Create a GitHub issue", sentLabel: "GitHub issue", setupLabel: "Connect GitHub" },
  { target: "webhook", action: "Post to the webhook", sentLabel: "Posted to the webhook", setupLabel: "Set a webhook" },
];

function SentNote({ sentLabel, sent: { url, time } }: { sentLabel: string; sent: TicketDelivery }): ReactNode {
  return (
    <output className="flex items-center gap-1.5">
      <Check size={14} className="text-good" />
      {url ? (
        <a href={url} target="_blank" rel="noreferrer" className="link flex items-center gap-1">
          {sentLabel} <ExternalLink size={12} />
        </a>
      ) : (
        sentLabel
      )}
      <span className="text-xs text-muted">{formatTime(time)} UTC</span>
    </output>
  );
}

/** `path` is the API path of the ticket. */
export function TicketMenu({ path, project }: { path: string; project: string }): ReactNode {
  const id = useId();
  const { send, pending, error: sendError } = useRequest();
  const query = useQuery({ queryKey: [path], queryFn: () => callApi<TicketView>("GET", path), enabled: false });
  const ticket = query.data;
  const error = query.error?.message ?? sendError;
  const loadTicket = (): void => void query.refetch();
  return (
    <>
      <button className="button" popoverTarget={id} onClick={loadTicket}>
        <Ticket size={14} /> Ticket
      </button>
      <Popover id={id} aria-label="Ticket" className="w-96" onSubmit={(event) => event.preventDefault()}>
        {ticket ? (
          <div className="space-y-2">
            <p className="caption">{ticket.fix ? "One ticket for the whole group" : "A ticket for this answer"}</p>
            <p className="font-medium wrap-anywhere">{ticket.title}</p>
            <div className="flex flex-col items-start gap-2 border-t pt-2.5">
              <CopyButton text={ticket.markdown} label="Copy as Markdown" labelled />
              {TICKET_TARGET_LABELS.map(({ target, action: actionLabel, sentLabel, setupLabel }) => {
                const { ready, sent } = ticket.targets[target];
                if (sent) return <SentNote key={target} sentLabel={sentLabel} sent={sent} />;
                return ready ? (
                  <IfPermitted key={target} action="review">
                    <button
                      className="button"
                      disabled={pending || query.isFetching}
                      onClick={() => send("POST", path, { target }, loadTicket)}
                    >
                      <Send size={13} /> {actionLabel}
                    </button>
                  </IfPermitted>
                ) : (
                  <IfPermitted key={target} action="admin">
                    <Link href={buildHref("/settings", { project, tab: "notifications" })} className="link">
                      {setupLabel}
                    </Link>
                  </IfPermitted>
                );
              })}
            </div>
          </div>
        ) : (
          !error && <output className="text-muted">Loading…</output>
        )}
        {error && (
          <p role="alert" className="mt-2 text-bad">
            {error}
          </p>
        )}
      </Popover>
    </>
  );
}
