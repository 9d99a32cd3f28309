import type { Role, KeyScope } from "@/lib/shared/caller";
import { index, integer, primaryKey, table, text } from "../columns";

// In these tables an empty `project` means all projects.

export const members = table(
  "members",
  { email: text().notNull(), project: text().notNull(), role: text().$type<Role>().notNull() },
  (t) => [primaryKey({ columns: [t.email, t.project] })],
);

/** One-time links for setting a password. An invitation with no email creates the first admin. */
export const invitations = table("invitations", {
  hash: text().primaryKey(),
  email: text(),
  expiresAt: integer().notNull(),
});

export const apiKeys = table("api_keys", {
  hash: text().primaryKey(),
  /** The key's prefix, which identifies it in the UI and the API. */
  id: text().notNull(),
  name: text().notNull(),
  project: text().notNull(),
  scope: text().$type<KeyScope>().notNull(),
  createdAt: integer().notNull(),
});

/** Who changed access or deleted something. It holds no end user's text. */
export const audit = table(
  "audit",
  { at: integer().notNull(), actor: text(), project: text().notNull(), action: text().notNull() },
  (t) => [index("audit_at").on(t.at)],
);
