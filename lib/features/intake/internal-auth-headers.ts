import { authorizeAction } from "@/lib/features/auth/authorize";
import { ALL_PROJECTS, listPermittedProjects } from "@/lib/shared/caller";
import { INTERNAL_PROJECT_HEADER } from "@/lib/features/auth/authenticate";

/**
 * Intake accepts API keys, not sessions. With these headers the server posts an upload for the caller, limited to the
 * caller's projects.
 */
export async function createInternalAuthHeaders(project: string | undefined): Promise<Record<string, string>> {
  const { caller, config } = await authorizeAction("ingest", project);
  const allowedProjects = listPermittedProjects(caller, "ingest");
  const pinnedProject = allowedProjects ? (project ?? allowedProjects[0]) : undefined;
  return {
    authorization: `Bearer ${config.ownKey}`,
    [INTERNAL_PROJECT_HEADER]: encodeURIComponent(pinnedProject ?? ALL_PROJECTS),
  };
}
