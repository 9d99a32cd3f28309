import * as z from "zod";
import { selectApiKeys, type ApiKey } from "@/db/api-keys";
import { hasPermission, KEY_SCOPES, type KeyScope } from "@/lib/shared/caller";
import { authorizeAccessManagement, grantProjectSchema } from "./members";
import { hashSecret, KEY_PREFIX, generateSecret } from "./secrets";

export const keySchema = z.object({
  name: z.string().trim().min(1).max(100),
  project: grantProjectSchema,
  scope: z.enum(Object.keys(KEY_SCOPES) as KeyScope[]),
});

export type KeyView = Omit<ApiKey, "hash">;

export async function listKeys(): Promise<KeyView[]> {
  const { db, caller } = await authorizeAccessManagement();
  return (await selectApiKeys(db))
    .filter(({ project }) => hasPermission(caller, "admin", project))
    .map(({ hash: _hash, ...key }) => key);
}

/** The plaintext key is returned only here. Only its hash is stored. */
export async function createKey(input: z.infer<typeof keySchema>): Promise<{ id: string; key: string }> {
  const { writer, actor } = await authorizeAccessManagement(input.project);
  const key = KEY_PREFIX + generateSecret();
  const id = key.slice(0, 12);
  await writer.storeKey(actor, { ...input, id, hash: hashSecret(key), createdAt: Date.now() });
  return { id, key };
}

export async function revokeKey(id: string): Promise<Record<string, never> | null> {
  const { db, writer, caller, actor } = await authorizeAccessManagement();
  const key = (await selectApiKeys(db)).find(
    (candidate) => candidate.id === id && hasPermission(caller, "admin", candidate.project),
  );
  return key ? writer.removeKey(actor, key).then(() => ({})) : null;
}
