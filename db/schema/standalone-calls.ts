import { boolean, index, integer, table, text } from "../columns";

/**
 * Traces that consist of a single LLM call. `copy` is true if it duplicates a call of another trace, and so is not an
 * answer.
 */
export const standaloneLlmCalls = table(
  "lone_calls",
  {
    traceId: text().primaryKey(),
    key: text().notNull(),
    start: integer().notNull(),
    end: integer().notNull(),
    copy: boolean().notNull(),
  },
  (t) => [index("lone_calls_key").on(t.key, t.start)],
);
