import { boolean, index, integer, json, primaryKey, table, text } from "../columns";

export const alerts = table(
  "alerts",
  {
    project: text().notNull(),
    /** Derived from the incident, so that two nodes that detect it insert one alert. */
    id: text().notNull(),
    environment: text().notNull(),
    kind: text().$type<"rise" | "returned" | "silence">().notNull(),
    text: text().notNull(),
    /** The URL path of the page that shows the incident. */
    path: text().notNull(),
    at: integer().notNull(),
    attempts: integer().notNull(),
    deliveredAt: integer(),
    /** The last attempt has failed. */
    hasFailed: boolean().notNull().default(false),
    error: text(),
    /** The rates that a `rise` reports. Null in other alerts, and in a `rise` of 0.1.0. */
    subjects: json().$type<string[] | null>(),
  },
  (t) => [primaryKey({ columns: [t.project, t.id] }), index("alerts_project").on(t.project, t.at)],
);
