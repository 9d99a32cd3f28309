import { mkdirSync } from "node:fs";
import path from "node:path";
import Database from "better-sqlite3";

/** Returns the function that unlocks `file`, or undefined if it is locked. The system unlocks it when this process ends. */
export function tryLockFile(file: string): (() => void) | undefined {
  mkdirSync(path.dirname(file), { recursive: true });
  const lock = new Database(file, { timeout: 0 });
  try {
    lock.exec("pragma journal_mode = memory; begin exclusive");
  } catch (error) {
    lock.close();
    if ((error as NodeJS.ErrnoException).code === "SQLITE_BUSY") return undefined;
    throw error;
  }
  return () => void lock.close();
}
