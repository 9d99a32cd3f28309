import { and, desc, inArray, lt, max } from "drizzle-orm";
import type { Db } from "./db";
import { audit } from "./schema";

export type AuditEntry = typeof audit.$inferSelect;

export async function insertAuditEntry(db: Db, actor: string | null, project: string, action: string): Promise<void> {
  // `at` must be unique, because it is also the pagination cursor.
  const [last] = await db.select({ at: max(audit.at) }).from(audit);
  await db.insert(audit).values({ at: Math.max(Date.now(), (last?.at ?? 0) + 1), actor, project, action });
}

/** Selects the newest 100 entries whose `at` is less than `before`. */
export async function selectAuditEntries(
  db: Db,
  projects: string[] | undefined,
  before = Number.MAX_SAFE_INTEGER,
): Promise<AuditEntry[]> {
  return await db
    .select()
    .from(audit)
    .where(and(projects && inArray(audit.project, projects), lt(audit.at, before)))
    .orderBy(desc(audit.at))
    .limit(100);
}
