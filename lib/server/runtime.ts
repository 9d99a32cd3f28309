import type { Db } from "@/db/db";
import type { Auth } from "@/lib/features/auth/auth";
import type { Caller, RequestMetadata } from "@/lib/shared/caller";
import type { ModelsState } from "@/lib/diagnosis/model/models-state";
import type { Reports } from "./background";
import type { ServerConfig } from "./config";
import type { SupervisedThread } from "./supervise";
import type { Intake } from "./threads/intake";
import type { Writer } from "./writes";

/** The parts of the running server that service functions use. */
export interface Runtime {
  config: ServerConfig;
  /** Read-only. */
  db: Db;
  writer: Writer;
  reports: Reports;
  models: () => ModelsState;
  intake: Intake;
  threads: SupervisedThread[];
  /** Returns why writes fail, or null if they succeed. Up to one second old. */
  getWriteError: () => string | null;
  /** The dashboard's public URL. */
  url: string;
  otlpUrl: string;
  grpcUrl: string;
  /** Who sent the request that is being served. */
  currentCaller(): Promise<Caller>;
  identify(visit: RequestMetadata): Promise<Caller>;
  auth: () => Promise<Auth>;
  /** Settles once the demo has stopped sending. */
  demoLoaded: Promise<void>;
}

// Next bundles its own copy of this module, so both copies share state through the global object.
export const globalState = globalThis as { ragcause?: Runtime };

export function getRuntime(): Runtime {
  if (!globalState.ragcause)
    throw new Error("ragcause is not running. Start it with `ragcause serve` or `npm run dev`.");
  return globalState.ragcause;
}
