import type { ServerStatus } from "@/lib/server/operations/responses";

/**
 * Returns a string that changes whenever pages must refresh. It includes `problems`, because a full disk prevents
 * `revision` from being incremented.
 */
export function getPageRevision({ revision, problems }: ServerStatus): string {
  return [revision, ...problems].join();
}
