import { and, eq } from "drizzle-orm";
import type { Db } from "./db";
import { tickets } from "./schema";

export type TicketRow = typeof tickets.$inferSelect;

export async function selectTickets(db: Db, project: string, subject: string): Promise<TicketRow[]> {
  return await db
    .select()
    .from(tickets)
    .where(and(eq(tickets.project, project), eq(tickets.subject, subject)));
}

export async function upsertTicket(db: Db, row: TicketRow): Promise<void> {
  await db
    .insert(tickets)
    .values(row)
    .onConflictDoUpdate({ target: [tickets.project, tickets.subject, tickets.target], set: row });
}
