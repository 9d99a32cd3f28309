import type { DBAdapter } from "better-auth";
import type { Db } from "./db";
import { isPostgres } from "./engine";
import { accounts, sessions, users, verifications } from "./schema";

const SCHEMA = { user: users, session: sessions, account: accounts, verification: verifications };
export const SIGN_IN_WRITES = [
  "create",
  "update",
  "updateMany",
  "delete",
  "deleteMany",
  "consumeOne",
  "incrementOne",
] as const;

/** Creates the Better Auth adapter for our tables. The library is imported on first use. */
export async function createSignInAdapter(db: Db): Promise<DBAdapter> {
  const { drizzleAdapter } = await import("better-auth/adapters/drizzle");
  return drizzleAdapter(db, { provider: isPostgres ? "pg" : "sqlite", schema: SCHEMA })({});
}

export async function writeSignIn(db: Db, method: (typeof SIGN_IN_WRITES)[number], input: object): Promise<unknown> {
  return await ((await createSignInAdapter(db))[method] as (input: object) => Promise<unknown>)(input);
}
