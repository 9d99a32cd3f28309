import * as z from "zod";
import type { Db } from "@/db/db";
import { readSetting } from "@/db/project-settings";
import type { Setting } from "@/lib/shared/setting";
import type { LinearClassifier } from "@/lib/shared/stats/logistic";
import type { RefitReport } from "./evaluate-refit";

/** A project's refit of the last layer. It holds weights and totals, and no text or id of an answer or a user. */
export interface Refit {
  /** The version of the default diagnoser whose features it was fitted on. */
  modelVersion: string;
  /** The layer in use. Null while that is the default layer. */
  adopted: { hash: string; classifier: LinearClassifier } | null;
  /** Of the adopted layer, or else of the latest attempt. */
  report: RefitReport;
  /** When the latest attempt began, in milliseconds, and how many labelled answers it read. */
  attemptedAt: number;
  answerCount: number;
}

export const refitSetting: Setting<{ refit?: Refit }> = {
  name: "refit",
  schema: z.object({ refit: z.custom<Refit>().optional() }),
};

/** Undefined if `project` has no refit for `modelVersion`. */
export async function readRefit(db: Db, project: string, modelVersion: string | undefined): Promise<Refit | undefined> {
  const { refit } = await readSetting(db, project, refitSetting);
  return refit?.modelVersion === modelVersion ? refit : undefined;
}

/** The version of a project's diagnoser: `modelVersion`, then the hash of the adopted layer if there is one. */
export function formatProjectVersion(modelVersion: string, refit: Refit | undefined): string {
  return refit?.adopted ? `${modelVersion}.${refit.adopted.hash}` : modelVersion;
}
