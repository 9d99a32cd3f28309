import { and, desc, eq, type SQL } from "drizzle-orm";
import type { Db } from "./db";
import { enqueueJob } from "./jobs";
import { alerts } from "./schema";
import { incrementRevision } from "./settings";

export type AlertRow = typeof alerts.$inferSelect;
export type NewAlert = Omit<typeof alerts.$inferInsert, "hasFailed" | "attempts" | "deliveredAt" | "error">;
type AlertKey = Pick<AlertRow, "project" | "id">;

const matchesAlertKey = ({ project, id }: AlertKey): SQL | undefined =>
  and(eq(alerts.project, project), eq(alerts.id, id));

/** Inserts `alert` and queues its delivery. Does nothing if the project already has an alert with its `id`. */
export async function raiseAlert(db: Db, alert: NewAlert): Promise<void> {
  const values = { ...alert, attempts: 0 };
  const insertedRows = await db.insert(alerts).values(values).onConflictDoNothing().returning({ id: alerts.id });
  if (insertedRows.length === 0) return;
  await enqueueJob(db, "alert", { project: alert.project, id: alert.id });
  await incrementRevision(db);
}

/** Newest first. */
export async function selectAlerts(
  db: Db,
  { project, environment, kind }: Pick<AlertRow, "project"> & Partial<Pick<AlertRow, "environment" | "kind">>,
  limit: number,
): Promise<AlertRow[]> {
  const where = and(
    eq(alerts.project, project),
    environment === undefined ? undefined : eq(alerts.environment, environment),
    kind && eq(alerts.kind, kind),
  );
  return await db.select().from(alerts).where(where).orderBy(desc(alerts.at)).limit(limit);
}

export async function selectAlert(db: Db, key: AlertKey): Promise<AlertRow | undefined> {
  return (await db.select().from(alerts).where(matchesAlertKey(key)))[0];
}

export async function updateAlertDelivery(
  db: Db,
  key: AlertKey,
  result: Pick<AlertRow, "attempts" | "hasFailed" | "deliveredAt" | "error">,
): Promise<void> {
  await db.update(alerts).set(result).where(matchesAlertKey(key));
  await incrementRevision(db);
}
