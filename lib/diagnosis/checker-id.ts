import { LLM_CHECKER } from "./diagnoser";
import type { Diagnosis } from "./diagnosis";

/** The `name` of the local model's diagnoser. */
export const MODEL_CHECKER = "models";

/** A checker's name and, for the local model or an LLM, a colon and its version. A rate counts one id only. */
export function formatCheckerId({ checker, checkerVersion }: Pick<Diagnosis, "checker" | "checkerVersion">): string {
  return checkerVersion && [MODEL_CHECKER, LLM_CHECKER].includes(checker) ? `${checker}:${checkerVersion}` : checker;
}

export function stripCheckerVersion(checkerId: string): string {
  return checkerId.split(":", 1)[0]!;
}

/** Whether `checkerId` is a version of the local model other than `currentId`. False if `currentId` is undefined. */
export function isOtherModelVersion(checkerId: string, currentId: string | undefined): boolean {
  return currentId !== undefined && checkerId !== currentId && stripCheckerVersion(checkerId) === MODEL_CHECKER;
}
