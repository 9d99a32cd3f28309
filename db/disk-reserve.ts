import { randomBytes } from "node:crypto";
import { appendFileSync, statfsSync, statSync, truncateSync } from "node:fs";
import path from "node:path";

const MIB = 2 ** 20;
/** With more free space than this, the reserve is only `STARTUP_BYTES`. */
const LOW_SPACE_THRESHOLD_BYTES = 2048 * MIB;
const STARTUP_BYTES = MIB / 4;

const getFileSize = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** The free space that a checkpoint and then one deleting transaction can need. SQLite logs a deletion before it frees a page. */
function computeWorkingBytes(databaseFile: string): number {
  return (
    4 * MIB + Math.min(getFileSize(databaseFile), 64 * MIB) + Math.min(getFileSize(`${databaseFile}-wal`), 128 * MIB)
  );
}

function resizeFile(file: string, size: number): void {
  const growth = size - getFileSize(file);
  if (growth < 0) truncateSync(file, size);
  // Random, because a file system that compresses would allocate nothing for zeros.
  if (growth > 0) appendFileSync(file, randomBytes(growth), { mode: 0o600 });
}

/**
 * Keeps a file of reserved space beside `databaseFile`, and shrinks it as the disk fills, so that the server can still
 * start, save a setting and delete. Returns true when the disk is too full for anything else.
 */
export function updateDiskReserve(databaseFile: string): boolean {
  const reserveFile = path.join(path.dirname(databaseFile), "reserve");
  const { blocks, bavail, bsize } = statfsSync(path.dirname(databaseFile));
  // Some network file systems report no size.
  if (blocks === 0) return false;
  const availableBytes = bavail * bsize + getFileSize(reserveFile);
  const workingBytes = computeWorkingBytes(databaseFile);
  const reserveBytes =
    availableBytes > LOW_SPACE_THRESHOLD_BYTES
      ? STARTUP_BYTES
      : Math.max(0, Math.min(workingBytes, availableBytes - workingBytes));
  try {
    resizeFile(reserveFile, reserveBytes - (reserveBytes % STARTUP_BYTES));
  } catch {
    // A quota or another process took the space first. The next call tries again, and SQLite reports its own failures.
  }
  return availableBytes < 2 * workingBytes;
}
