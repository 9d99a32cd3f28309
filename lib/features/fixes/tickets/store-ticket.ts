import type { Db } from "@/db/db";
import { incrementRevision } from "@/db/settings";
import { upsertTicket, selectTickets, type TicketRow } from "@/db/tickets";

/** Longer than all attempts to send one ticket. After it, the sender is presumed to have crashed. */
const LEASE_MS = 5 * 60_000;

/** Acquires the lease to send a ticket, unless it has been sent or is being sent. */
export async function claimTicket(
  db: Db,
  key: Pick<TicketRow, "project" | "subject" | "target">,
): Promise<{ claimed: boolean; row: TicketRow }> {
  const at = Date.now();
  const stored = (await selectTickets(db, key.project, key.subject)).find(({ target }) => target === key.target);
  if (stored?.state === "sent" || (stored?.state === "sending" && at - stored.at < LEASE_MS))
    return { claimed: false, row: stored };
  const row: TicketRow = { ...key, state: "sending", url: null, firstTriedAt: stored?.firstTriedAt ?? at, at };
  await upsertTicket(db, row);
  return { claimed: true, row };
}

export async function finishTicket(db: Db, row: TicketRow): Promise<void> {
  await upsertTicket(db, row);
  await incrementRevision(db);
}
