import { eq, sql } from "drizzle-orm";
import { createPreparedQuery, type Db } from "./db";
import { apiKeys } from "./schema";

export type ApiKey = typeof apiKeys.$inferSelect;

const selectByHash = createPreparedQuery((db) =>
  db
    .select()
    .from(apiKeys)
    .where(eq(apiKeys.hash, sql.placeholder("hash"))),
);

export async function selectApiKey(db: Db, hash: string): Promise<ApiKey | undefined> {
  return (await selectByHash(db).execute({ hash }))[0];
}

export async function selectApiKeys(db: Db): Promise<ApiKey[]> {
  return await db.select().from(apiKeys).orderBy(apiKeys.createdAt);
}

export async function insertApiKey(db: Db, key: ApiKey): Promise<void> {
  await db.insert(apiKeys).values(key);
}

export async function deleteApiKeyByHash(db: Db, hash: string): Promise<void> {
  await db.delete(apiKeys).where(eq(apiKeys.hash, hash));
}
