import { selectAuditEntries, type AuditEntry } from "@/db/audit";
import { authorizeAction } from "./authorize";
import { listPermittedProjects } from "@/lib/shared/caller";

/** Access changes and deletions in the projects that the caller administers, newest first. */
export async function listAudit(before?: number): Promise<AuditEntry[]> {
  const { db, caller } = await authorizeAction("admin");
  return selectAuditEntries(db, listPermittedProjects(caller, "admin"), before);
}
