import { homedir } from "node:os";
import path from "node:path";

/** The directory for files that can be downloaded or computed again. */
export const getCacheDirectory = (): string =>
  path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache"), "ragcause");
