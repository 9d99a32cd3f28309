import type { Db } from "@/db/db";
import { updateDiskReserve } from "@/db/disk-reserve";
import { isPostgres } from "@/db/engine";
import { runCheckpoint } from "@/db/space";
import type { WRITES } from "./writes";

export const LOW_DISK_MESSAGE = "The disk is almost full, so new traces cannot be stored";

/** The writes that fill a disk. They are refused while it is almost full, and all others use the reserve. */
export const BULK_WRITES = new Set<string>([
  "storeDeliveries",
  "storeAnalyses",
  "storeRecheck",
  "storeLookups",
  "storeUploads",
  "storeResults",
] satisfies (keyof typeof WRITES)[]);

/** Whether the disk is almost full, even after the write-ahead log has been truncated. */
export async function isDiskLow(db: Db, database: string): Promise<boolean> {
  if (isPostgres || !updateDiskReserve(database)) return false;
  await runCheckpoint(db).catch(() => {});
  return updateDiskReserve(database);
}
