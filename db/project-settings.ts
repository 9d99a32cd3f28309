import { and, eq, sql } from "drizzle-orm";
import type { Setting } from "@/lib/shared/setting";
import { createPreparedQuery, type Db } from "./db";
import { projectSettings } from "./schema";

const selectRow = createPreparedQuery((db) =>
  db
    .select()
    .from(projectSettings)
    .where(
      and(eq(projectSettings.project, sql.placeholder("project")), eq(projectSettings.name, sql.placeholder("name"))),
    ),
);

const settingCaches = new WeakMap<Db, Map<string, object>>();

/** Starts an empty settings cache for `db`: until the next call, each setting is read only once. */
export function resetSettingsCache(db: Db): void {
  settingCaches.set(db, new Map());
}

/** Reads each setting only once during `work`, which must not change any. */
export async function runWithSettingsCache<T>(db: Db, work: () => Promise<T>): Promise<T> {
  resetSettingsCache(db);
  return await work().finally(() => settingCaches.delete(db));
}

export async function readSetting<T extends object>(db: Db, project: string, { name, schema }: Setting<T>): Promise<T> {
  const cached = settingCaches.get(db)?.get(`${name} ${project}`);
  if (cached) return cached as T;
  const [row] = await selectRow(db).execute({ project, name });
  const value = schema.parse(row?.value ?? {});
  settingCaches.get(db)?.set(`${name} ${project}`, value);
  return value;
}

const selectRowsByName = createPreparedQuery((db) =>
  db
    .select()
    .from(projectSettings)
    .where(eq(projectSettings.name, sql.placeholder("name"))),
);

/** Returns the value of the setting for each project that has stored one. */
export async function readSettings<T extends object>(db: Db, { name, schema }: Setting<T>): Promise<Map<string, T>> {
  const rows = await selectRowsByName(db).execute({ name });
  return new Map(rows.map(({ project, value }) => [project, schema.parse(value)]));
}

/** The fields that have been set, without the schema's defaults. */
export async function selectStoredFields(db: Db, project: string, name: string): Promise<object> {
  const [row] = await selectRow(db).execute({ project, name });
  return (row?.value as object | undefined) ?? {};
}

/** A field that is undefined in `patch` goes back to its default. */
export async function patchSetting(db: Db, project: string, name: string, patch: object): Promise<void> {
  const value = { ...(await selectStoredFields(db, project, name)), ...patch };
  await db
    .insert(projectSettings)
    .values({ project, name, value })
    .onConflictDoUpdate({ target: [projectSettings.project, projectSettings.name], set: { value } });
}

export async function deleteSetting(db: Db, project: string, name: string): Promise<void> {
  await db.delete(projectSettings).where(and(eq(projectSettings.project, project), eq(projectSettings.name, name)));
}
