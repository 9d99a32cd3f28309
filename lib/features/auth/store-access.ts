import { deleteApiKeyByHash, insertApiKey, type ApiKey } from "@/db/api-keys";
import { insertAuditEntry } from "@/db/audit";
import type { Db } from "@/db/db";
import {
  deleteMember,
  hasMembers,
  insertInvitation,
  selectMembers,
  setPassword,
  consumeInvitation,
  upsertMember,
  type Member,
} from "@/db/members";
import { getSetting, setSetting } from "@/db/settings";
import { writeSignIn } from "@/db/sign-in";
import { ALL_PROJECTS, type Role } from "@/lib/shared/caller";
import { hashSecret, generateSecret } from "./secrets";

const INVITATION_TTL_MS = 3 * 86_400_000;

const isGlobalAdmin = ({ project, role }: Member): boolean => project === ALL_PROJECTS && role === "admin";

/** Sets a role, or removes it if `role` is null. Returns false if that would leave no admin of all projects. */
export async function storeRole(
  db: Db,
  actor: string | null,
  email: string,
  project: string,
  role: Role | null,
): Promise<boolean> {
  const others = (await selectMembers(db)).filter((member) => member.email !== email || member.project !== project);
  if (![...others, ...(role ? [{ email, project, role }] : [])].some(isGlobalAdmin)) return false;
  await (role ? upsertMember(db, { email, project, role }) : deleteMember(db, email, project));
  await insertAuditEntry(db, actor, project, role ? `Granted the ${role} role to ${email}` : `Removed ${email}`);
  return true;
}

/** Returns the URL path of the invitation link. Only the token's hash is stored. */
export async function storeInvitation(db: Db, actor: string | null, email: string | null): Promise<string> {
  const token = generateSecret();
  await insertInvitation(db, { hash: hashSecret(token), email, expiresAt: Date.now() + INVITATION_TTL_MS });
  if (email) await insertAuditEntry(db, actor, ALL_PROJECTS, `Created a password link for ${email}`);
  return `/sign-in?token=${token}`;
}

/**
 * Consumes the invitation `token`. Returns the email whose password was set, or null if the token is invalid or
 * expired.
 */
async function storePassword(
  db: Db,
  token: string,
  submittedEmail: string,
  passwordHash: string,
): Promise<string | null> {
  const invitation = await consumeInvitation(db, hashSecret(token));
  if (!invitation || (invitation.email === null && (await hasMembers(db)))) return null;
  const email = invitation.email ?? submittedEmail;
  if (invitation.email === null) await storeRole(db, email, email, ALL_PROJECTS, "admin");
  await setPassword(db, email, passwordHash);
  await insertAuditEntry(db, email, ALL_PROJECTS, "Set a password");
  return email;
}

async function storeKey(db: Db, actor: string | null, key: ApiKey): Promise<void> {
  await insertApiKey(db, key);
  await insertAuditEntry(db, actor, key.project, `Created the ${key.scope} key ${key.name} (${key.id})`);
}

async function removeKey(db: Db, actor: string | null, key: ApiKey): Promise<void> {
  await deleteApiKeyByHash(db, key.hash);
  await insertAuditEntry(db, actor, key.project, `Revoked the ${key.scope} key ${key.name} (${key.id})`);
}

/**
 * The secret signs cookies and is the hash key for masking. It is stored in the database, so that all nodes and backups
 * share it.
 */
async function ensureServerSecret(db: Db): Promise<string> {
  if (!(await getSetting(db, "secret"))) await setSetting(db, "secret", generateSecret());
  return (await getSetting(db, "secret")) as string;
}

export const accessWrites = {
  storeRole,
  storeInvitation,
  storePassword,
  storeKey,
  removeKey,
  ensureServerSecret,
  writeSignIn,
};
