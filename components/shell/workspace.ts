import { notFound } from "next/navigation";
import { connection } from "next/server";
import { cache } from "react";
import { authorizeAction } from "@/lib/features/auth/authorize";
import { hasPermission, listPermittedProjects, type Caller } from "@/lib/shared/caller";
import { EVAL_ENVIRONMENT } from "@/lib/assembly/eval-trace";
import { getStatus } from "@/lib/server/operations/get-status";
import { listProjects } from "@/lib/features/projects/list-projects";
import type { ServerStatus } from "@/lib/server/operations/responses";

export interface SearchParamsProps {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

interface Workspace {
  caller: Caller;
  status: ServerStatus;
  projects: Awaited<ReturnType<typeof listProjects>>;
}

/** Call this before any other read, so that the page's data is never older than `status.revision`. */
export const loadWorkspace = cache(async (): Promise<Workspace> => {
  await connection();
  return {
    caller: (await authorizeAction("read")).caller,
    status: await getStatus({ allowStale: true }),
    projects: await listProjects(),
  };
});

/** Whether `project` exists and is not the demo. */
export async function isUserProject(project: string | undefined): Promise<boolean> {
  return (await loadWorkspace()).projects.some(({ name, demo }) => name === project && !demo);
}

/**
 * Returns `requestedProject`, or else the default project. `empty` is true if it does not exist, or has no live answers
 * and `environment` is not the eval environment.
 */
export async function resolveProject(
  requestedProject: string | undefined,
  environment?: string,
): Promise<{ project?: string; empty: boolean }> {
  const { caller, projects } = await loadWorkspace();
  if (!hasPermission(caller, "read", requestedProject)) notFound();
  const project = requestedProject ?? projects[0]?.name ?? listPermittedProjects(caller, "read")?.[0];
  const existingProject = projects.find(({ name }) => name === project);
  return { project, empty: !existingProject || (existingProject.answers === 0 && environment !== EVAL_ENVIRONMENT) };
}
