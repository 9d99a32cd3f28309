import { isDeepStrictEqual } from "node:util";
import type { Db } from "@/db/db";
import { readSetting } from "@/db/project-settings";
import { authorizeAction } from "@/lib/features/auth/authorize";
import { AppError } from "@/lib/shared/errors";
import type { Setting } from "@/lib/shared/setting";
import type { SettingView } from "./responses";

/** A setting whose changes are also validated against the project's stored data. */
export interface ValidatedSetting<T extends object = object> extends Setting<T> {
  /** Throws an `AppError` if `next` is valid by `schema` but not for this project's data. */
  validateChange?(db: Db, project: string, next: T, stored: T): Promise<void>;
}

export async function getProjectSetting(project: string, setting: Setting): Promise<SettingView> {
  const { db } = await authorizeAction("admin", project);
  const { name, secrets = [] } = setting;
  const entries = Object.entries(await readSetting(db, project, setting));
  return {
    name,
    project,
    value: Object.fromEntries(entries.filter(([key]) => !secrets.includes(key))),
    secretsSet: entries.filter(([key, value]) => secrets.includes(key) && value).map(([key]) => key),
  };
}

/** Returns `stored` with `change` applied, and stores nothing. A secret never follows its setting to another URL. */
export function mergeSettingChange<T extends object>(
  { schema, secrets = [] }: Setting<T>,
  stored: Record<string, unknown>,
  change: Record<string, unknown>,
): T {
  const entries = Object.entries({ ...stored, ...change }).filter(([, value]) => value !== null);
  const next = schema.parse(Object.fromEntries(entries)) as Record<string, unknown>;
  if (next.url === stored.url) return next as T;
  // Otherwise a stored secret could be read by sending it to a URL of one's own.
  for (const secret of secrets.filter((name) => stored[name] && !(name in change))) {
    if (next.url)
      throw new AppError(
        "invalid_request",
        `Field \`${secret}\` was stored for the previous URL. Enter it again, or remove it.`,
      );
    next[secret] = undefined;
  }
  return next as T;
}

/**
 * Changes the given fields and keeps the rest. Null puts a field back to its default. `expected` holds values that the
 * caller read earlier; if one is out of date, nothing is stored and the reply is 409.
 */
export async function changeProjectSetting(
  project: string,
  setting: ValidatedSetting,
  change: Record<string, unknown>,
  expected: Record<string, unknown> = {},
): Promise<SettingView> {
  const { db, writer, actor } = await authorizeAction("admin", project);
  const stored: Record<string, unknown> = { ...(await readSetting(db, project, setting)) };
  const next: Record<string, unknown> = { ...mergeSettingChange(setting, stored, change) };
  // Only what differs is sent, so that a change to another field at the same time is kept.
  const keys = Object.keys(change).filter((key) => !isDeepStrictEqual(next[key], stored[key]));
  const patch = Object.fromEntries(keys.map((key) => [key, next[key]]));
  // A URL and its secrets are written together, so that a concurrent change cannot pair them otherwise.
  if ("url" in patch) for (const key of setting.secrets ?? []) patch[key] = next[key];
  if (keys.length) {
    await setting.validateChange?.(db, project, next, stored);
    const precondition = { expected, defaults: { ...setting.schema.parse({}) } };
    const staleField = await writer.storeSetting(project, setting.name, patch, setting.reanalyses, precondition);
    if (staleField)
      throw new AppError("conflict", `Field \`${staleField}\` was changed by another user after you loaded it.`);
    await writer.insertAuditEntry(actor, project, `Changed the ${setting.name} setting`);
  }
  return getProjectSetting(project, setting);
}
