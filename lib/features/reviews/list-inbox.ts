import * as z from "zod";
import { selectAnswerSummaries } from "@/db/list-answers";
import { authorizeFilter } from "@/lib/features/auth/authorize";
import { toAnswerSummary } from "@/lib/features/answers/list-answers";
import type { InboxListPage } from "@/lib/features/answers/responses";
import type { AnswerFilter } from "@/lib/pipeline/views/filter";

export const INBOX_DEFAULT_FILTER = { flagged: true, reviewed: false };
const PAGE_SIZE = 50;

export const inboxCursorSchema = z
  .string()
  .regex(/^(down|rest)-\d{1,16}$/, "must be the nextCursor of a previous response")
  .optional();

/** Thumbs-down first, then the rest; each part newest first. */
export async function listInbox(requestedFilter: AnswerFilter, cursor?: string): Promise<InboxListPage> {
  const { db, filter } = await authorizeFilter({ ...INBOX_DEFAULT_FILTER, ...requestedFilter });
  const [part = "down", at] = cursor?.split("-") ?? [];
  const before = at ? Number(at) : undefined;
  const limit = PAGE_SIZE + 1;
  const hasDown = part === "down" && filter.rating !== "up";
  const rows = hasDown ? await selectAnswerSummaries(db, { ...filter, rating: "down" }, { before, limit }) : [];
  if (rows.length < limit && filter.rating !== "down") {
    const restPage = {
      before: hasDown ? undefined : before,
      limit: limit - rows.length,
      exceptRating: "down" as const,
    };
    rows.push(...(await selectAnswerSummaries(db, filter, restPage)));
  }
  const last = rows.length > PAGE_SIZE && rows[PAGE_SIZE - 1];
  return {
    items: rows.slice(0, PAGE_SIZE).map(toAnswerSummary),
    nextCursor: last ? `${last.rating === "down" ? "down" : "rest"}-${last.at}` : null,
  };
}
