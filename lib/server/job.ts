import type { Db } from "@/db/db";
import type { JobRow } from "@/db/jobs";
import type { Backoff } from "@/lib/shared/backoff";
import type { ThreadContext } from "./threads/thread";

export type JobContext = ThreadContext & { db: Db };

/** A periodic task of the background thread. It stores its progress in the database, so a restart loses nothing. */
export interface Job {
  name: string;
  everyMs: number;
  /** Resolves to true if more work is pending, in which case it runs again immediately. */
  run(context: JobContext): Promise<boolean | void>;
}

/** Runs the queued jobs of one kind. */
export interface JobHandler {
  /** The number of one project's jobs that run at once. The default is 1, and 0 pauses the project's jobs. */
  concurrency?: number | ((project: string) => number);
  /** For a job with an effect outside the database. No other node runs the job for this long after it starts. */
  leaseMs?: number;
  backoff?: Backoff;
  /** Resolves to true if the job has more work, and runs again. If it rejects, the job is retried after a backoff. */
  run: (context: JobContext, job: JobRow) => Promise<boolean | void>;
}
