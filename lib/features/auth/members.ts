import * as z from "zod";
import { selectMembers, type Member } from "@/db/members";
import { AppError } from "@/lib/shared/errors";
import { authorizeAction, type ServiceContext } from "./authorize";
import { ALL_PROJECTS, ROLES, type Role } from "@/lib/shared/caller";

export const emailSchema = z.string().trim().toLowerCase().max(254).pipe(z.email("must be an email address"));
export const grantProjectSchema = z.string().trim().max(200).default(ALL_PROJECTS).describe("Empty for all projects");

export const roleSchema = z.object({
  email: emailSchema,
  project: grantProjectSchema,
  role: z.enum(Object.keys(ROLES) as Role[]).nullable(),
});

/** Rejects API keys: access granted by a key would outlast the key's revocation. */
export async function authorizeAccessManagement(project?: string): Promise<ServiceContext> {
  const context = await authorizeAction("admin", project);
  if (context.caller.kind === "key")
    throw new AppError("permission_denied", "An API key is not allowed to manage users or keys. Sign in as an admin.");
  return context;
}

export async function listMembers(): Promise<Member[]> {
  return selectMembers((await authorizeAccessManagement(ALL_PROJECTS)).db);
}

/** Creates a one-time link for setting a password. Returns null if `email` is not a member. */
export async function renewInvitation(email: string): Promise<{ link: string } | null> {
  const { db, writer, actor, url } = await authorizeAccessManagement(ALL_PROJECTS);
  return (await selectMembers(db, email)).length ? { link: url + (await writer.storeInvitation(actor, email)) } : null;
}

/**
 * Returns a password link for a new member. Only admins of all projects may call this, because a link gives access to
 * every role of its member.
 */
export async function setRole({ email, project, role }: z.infer<typeof roleSchema>): Promise<{ link: string | null }> {
  const { db, writer, actor, url } = await authorizeAccessManagement(ALL_PROJECTS);
  const isNew = role && !(await selectMembers(db, email)).length;
  if (!(await writer.storeRole(actor, email, project, role)))
    throw new AppError("conflict", "At least one user must be an admin of all projects.");
  return { link: isNew ? url + (await writer.storeInvitation(actor, email)) : null };
}
