import { isNotNull } from "drizzle-orm";
import { bytes, index, integer, primaryKey, table, text } from "../columns";

export const fragments = table(
  "fragments",
  {
    traceId: text().notNull(),
    /** Counts from 1 within the trace. The highest is the trace's revision. */
    seq: integer().notNull(),
    project: text().notNull(),
    receivedAt: integer().notNull(),
    spanIds: bytes().notNull(),
    textKeys: bytes().notNull(),
    body: bytes().notNull(),
  },
  (t) => [primaryKey({ columns: [t.traceId, t.seq] }), index("fragments_age").on(t.receivedAt)],
);

/** Passages and resources extracted from fragments, keyed by the hash of their bytes. */
export const texts = table(
  "texts",
  {
    project: text().notNull(),
    key: text().notNull(),
    bytes: bytes().notNull(),
    /** When the text was marked for deletion, because a trace that used it was deleted. */
    markedAt: integer("doomed_at"),
  },
  (t) => [
    primaryKey({ columns: [t.project, t.key] }),
    index("texts_doomed").on(t.markedAt).where(isNotNull(t.markedAt)),
  ],
);

/**
 * Traces that crashed or hung the analysis. At a `failureCount` of 1 a trace is assembled but not
 * diagnosed, and at 2 it is skipped.
 */
export const quarantinedTraces = table("set_aside", {
  traceId: text().primaryKey(),
  reason: text().notNull(),
  failureCount: integer("strikes").notNull(),
});
