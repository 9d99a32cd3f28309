import { selectAnswersById, type AnswerRow } from "@/db/answers";
import { getRuntime, type Runtime } from "@/lib/server/runtime";
import type { AnswerFilter, ScopedFilter } from "@/lib/pipeline/views/filter";
import { resolveFilter } from "@/lib/pipeline/views/resolve-filter";
import { hasPermission, listPermittedProjects, type Action, type Caller } from "@/lib/shared/caller";
import { assertPermission } from "./assert-permission";

/** The running server and the request's caller. `actor` is the caller's name, or null if there is no login. */
export type ServiceContext = Runtime & { caller: Caller; actor: string | null };

/** Checks no permission. For the few service functions that need no login. */
export async function getServiceContext(): Promise<ServiceContext> {
  const caller = await getRuntime().currentCaller();
  return { ...getRuntime(), caller, actor: caller.name };
}

/**
 * Throws a 401 error for an unauthenticated caller, before the request body is read. The service function checks
 * permissions.
 */
export async function requireAuthentication(): Promise<void> {
  const { caller } = await getServiceContext();
  if (caller.kind === "nobody") assertPermission(caller, "read");
}

/**
 * A service function's only access to the database. If `project` is undefined, `action` must be permitted in at least
 * one project.
 */
export async function authorizeAction(action: Action, project?: string): Promise<ServiceContext> {
  const context = await getServiceContext();
  assertPermission(context.caller, action, project);
  return context;
}

/**
 * For service functions that read many answers. Returns `filter` normalized and restricted to the caller's projects.
 */
export async function authorizeFilter(filter: AnswerFilter): Promise<ServiceContext & { filter: ScopedFilter }> {
  const context = await authorizeAction("read", filter.project);
  return { ...context, filter: { ...resolveFilter(filter), projects: listPermittedProjects(context.caller, "read") } };
}

/**
 * For service functions on one answer. `id` is its id or its trace id. Returns null if the caller may read no such
 * answer.
 */
export async function authorizeAnswer(
  action: Action,
  id: string,
): Promise<(ServiceContext & { row: AnswerRow }) | null> {
  const context = await authorizeAction(action);
  const rows = await selectAnswersById(context.db, id);
  const row = rows.find(({ project }) => hasPermission(context.caller, "read", project));
  if (!row) return null;
  assertPermission(context.caller, action, row.project);
  return { ...context, row };
}
