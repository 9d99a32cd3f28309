import { isDeepStrictEqual } from "node:util";
import type { Db } from "@/db/db";
import { patchSetting, selectStoredFields } from "@/db/project-settings";
import { enqueueAllTraces } from "@/db/analysis-jobs";
import { incrementRevision } from "@/db/settings";
import { pricesSetting } from "@/lib/pipeline/costs/prices-setting";
import { restartRepricing } from "@/lib/pipeline/costs/reprice-job";
import { refreshMarkFingerprints } from "@/lib/pipeline/documents/store-marks";
import { MASKING_SETTING } from "@/lib/ingest/masking/masking";

interface Precondition {
  /** The value that each of these fields must still have. Null means that the field is unset. */
  expected: Record<string, unknown>;
  defaults: Record<string, unknown>;
}

/** Returns null once `patch` is stored, or else the first field that fails the precondition. */
export async function storeSetting(
  db: Db,
  project: string,
  name: string,
  patch: object,
  reanalyses: boolean | undefined,
  { expected, defaults }: Precondition,
): Promise<string | null> {
  const current = { ...defaults, ...(await selectStoredFields(db, project, name)) };
  const staleField = Object.keys(expected).find((key) => !isDeepStrictEqual(expected[key], current[key] ?? null));
  if (staleField) return staleField;
  await patchSetting(db, project, name, patch);
  if (name === MASKING_SETTING.name) await refreshMarkFingerprints(db, project);
  if (name === pricesSetting.name) await restartRepricing(db);
  if (reanalyses) await enqueueAllTraces(db, project);
  await incrementRevision(db);
  return null;
}
