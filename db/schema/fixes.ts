import { integer, primaryKey, table, text } from "../columns";

/** The groups that somebody has marked fixed. */
export const fixedGroups = table(
  "fixed_groups",
  {
    project: text().notNull(),
    id: text().notNull(),
    at: integer().notNull(),
    actor: text(),
    /**
     * When the group was marked: the time of the project's latest answer, and the start of the latest release with the
     * failure.
     */
    answerAt: integer().notNull(),
    releaseAt: integer().notNull(),
  },
  (t) => [primaryKey({ columns: [t.project, t.id] })],
);

/** The person or team that works on a group. */
export const fixOwners = table(
  "fix_owners",
  { project: text().notNull(), id: text().notNull(), owner: text().notNull() },
  (t) => [primaryKey({ columns: [t.project, t.id] })],
);

export const tickets = table(
  "tickets",
  {
    project: text().notNull(),
    /** A group's id, or the id of an answer that is in none. */
    subject: text().notNull(),
    target: text().$type<"github" | "webhook">().notNull(),
    /** A ticket in the state `failed` may still have been delivered. */
    state: text().$type<"sending" | "sent" | "failed">().notNull(),
    url: text(),
    firstTriedAt: integer().notNull(),
    at: integer().notNull(),
  },
  (t) => [primaryKey({ columns: [t.project, t.subject, t.target] })],
);
