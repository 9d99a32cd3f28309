import { and, eq, gt, isNull, sql } from "drizzle-orm";
import { createPreparedQuery, type Db } from "./db";
import { accounts, invitations, members, sessions, users } from "./schema";

export type Member = typeof members.$inferSelect;

const selectAnyMember = createPreparedQuery((db) => db.select({ email: members.email }).from(members).limit(1));

export async function hasMembers(db: Db): Promise<boolean> {
  return (await selectAnyMember(db).execute()).length > 0;
}

const selectRoles = createPreparedQuery((db) =>
  db
    .select()
    .from(members)
    .where(eq(members.email, sql.placeholder("email"))),
);

export async function selectMembers(db: Db, email?: string): Promise<Member[]> {
  return await (email === undefined
    ? db.select().from(members).orderBy(members.email, members.project)
    : selectRoles(db).execute({ email }));
}

const createTimestamps = (): { createdAt: Date; updatedAt: Date } => ({ createdAt: new Date(), updatedAt: new Date() });

export async function upsertMember(db: Db, { email, project, role }: Member): Promise<void> {
  await db
    .insert(users)
    .values({ id: email, email, name: email, emailVerified: true, ...createTimestamps() })
    .onConflictDoNothing();
  await db
    .insert(members)
    .values({ email, project, role })
    .onConflictDoUpdate({ target: [members.email, members.project], set: { role } });
}

/** Deleting a user's last role also deletes their account. */
export async function deleteMember(db: Db, email: string, project: string): Promise<void> {
  await db.delete(members).where(and(eq(members.email, email), eq(members.project, project)));
  if ((await selectMembers(db, email)).length) return;
  for (const table of [sessions, accounts]) await db.delete(table).where(eq(table.userId, email));
  await db.delete(invitations).where(eq(invitations.email, email));
  await db.delete(users).where(eq(users.id, email));
}

/** Sets the password and deletes all sessions of the user. */
export async function setPassword(db: Db, email: string, password: string): Promise<void> {
  await db.delete(sessions).where(eq(sessions.userId, email));
  await db
    .insert(accounts)
    .values({ id: email, userId: email, accountId: email, providerId: "credential", password, ...createTimestamps() })
    .onConflictDoUpdate({ target: accounts.id, set: { password } });
}

/** Replaces any earlier invitation for the same email. */
export async function insertInvitation(db: Db, invitation: typeof invitations.$inferSelect): Promise<void> {
  await db
    .delete(invitations)
    .where(invitation.email === null ? isNull(invitations.email) : eq(invitations.email, invitation.email));
  await db.insert(invitations).values(invitation);
}

const isValidInvitation = (hash: string): ReturnType<typeof and> =>
  and(eq(invitations.hash, hash), gt(invitations.expiresAt, Date.now()));

export async function selectInvitation(db: Db, hash: string): Promise<{ email: string | null } | undefined> {
  return (await db.select({ email: invitations.email }).from(invitations).where(isValidInvitation(hash)))[0];
}

export async function consumeInvitation(db: Db, hash: string): Promise<{ email: string | null } | undefined> {
  return (await db.delete(invitations).where(isValidInvitation(hash)).returning({ email: invitations.email }))[0];
}
