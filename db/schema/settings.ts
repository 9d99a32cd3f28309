import { integer, json, primaryKey, table, text } from "../columns";

/** The server's own state. */
export const settings = table("settings", { name: text().primaryKey(), value: json().notNull() });

/** Per-project settings. */
export const projectSettings = table(
  "project_settings",
  { project: text().notNull(), name: text().notNull(), value: json().notNull() },
  (t) => [primaryKey({ columns: [t.project, t.name] })],
);

export const totals = table("totals", { name: text().primaryKey(), value: integer().notNull() });
