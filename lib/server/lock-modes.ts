import type { LockMode } from "@/db/transaction";
import type { WRITES } from "./writes";

/**
 * The frequent writes, which nodes run concurrently. A `traces` write must call `lockTraces` first, and may change a
 * row that traces share only through `createCounterWrite`.
 */
const LOCK_MODES: Partial<Record<string, LockMode>> = {
  storeDeliveries: "spans",
  storeAnalyses: "traces",
  storeRecheck: "traces",
  storeLookups: "traces",
  storeJudgement: "traces",
  storeVote: "traces",
  storeReview: "traces",
  incrementRevision: "traces",
  applyCounterDeltas: "traces",
  writeHealthProbe: "traces",
} satisfies Partial<Record<keyof typeof WRITES, LockMode>>;

export const getLockMode = (writeName: string): LockMode => LOCK_MODES[writeName] ?? "exclusive";

/** These call `flushWithoutWaiting`, so the counters of a later write in their transaction could lag behind its reply. */
const UNSHARED_WRITES = ["storeAnalyses", "applyCounterDeltas"];

export function canShareTransaction(firstName: string, nextName: string): boolean {
  return (
    getLockMode(firstName) === getLockMode(nextName) &&
    !UNSHARED_WRITES.some((name) => name === firstName || name === nextName)
  );
}
