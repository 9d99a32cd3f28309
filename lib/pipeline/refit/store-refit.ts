import type { Db } from "@/db/db";
import { deleteSetting, patchSetting } from "@/db/project-settings";
import { incrementRevision } from "@/db/settings";
import { getCurrentCheckerId } from "@/lib/pipeline/models/current-checker";
import { restartOutdatedScan } from "@/lib/pipeline/models/queue-outdated";
import { type Refit, refitSetting } from "./refit-setting";

/** A null `refit` deletes the stored one. If the checker id changes, the project's answers are diagnosed again. */
export async function storeRefit(db: Db, project: string, refit: Refit | null): Promise<void> {
  const previousId = await getCurrentCheckerId(db, project);
  if (refit) await patchSetting(db, project, refitSetting.name, { refit });
  else await deleteSetting(db, project, refitSetting.name);
  if ((await getCurrentCheckerId(db, project)) !== previousId) await restartOutdatedScan(db);
  await incrementRevision(db);
}
