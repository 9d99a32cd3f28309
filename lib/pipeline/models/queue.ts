import { upsertAnswer, selectAnswer } from "@/db/answers";
import type { Db } from "@/db/db";
import { dequeueJob, type JobRow } from "@/db/jobs";
import type { ModelLocks } from "@/db/model-locks";
import { lockModelJobOfClass, type ReleaseKey } from "@/db/model-jobs";
import { getSetting, incrementRevision, setSetting } from "@/db/settings";
import { lockTraces } from "@/db/transaction";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { buildAnswerRow } from "@/lib/pipeline/traces/answer-rows";

/** A release keeps its priority for this long after it was last requested. */
const PRIORITY_DURATION_MS = 60 * 60_000;
const MAX_PRIORITY_RELEASES = 4;

/** Puts releases' answers at the front of the models' queue, behind complaints only. */
export async function prioritizeReleases(db: Db, project: string, releases: string[]): Promise<void> {
  const others = ((await getSetting(db, "priorityReleases")) ?? []).filter(
    (entry) => entry.project !== project || !releases.includes(entry.release),
  );
  const requested = releases.map((release) => ({ project, release, until: Date.now() + PRIORITY_DURATION_MS }));
  await setSetting(db, "priorityReleases", [...requested, ...others].slice(0, MAX_PRIORITY_RELEASES));
}

/** Locks and returns the next job for the model. `processedCount` is the number of earlier calls. */
export async function lockNextModelJob(db: Db, locks: ModelLocks, processedCount: number): Promise<JobRow | undefined> {
  const priorityReleases: ReleaseKey[] = ((await getSetting(db, "priorityReleases")) ?? []).filter(
    ({ until }) => until > Date.now(),
  );
  // A comparison needs a sample of both classes of each release, so they are served round-robin.
  const rotation = priorityReleases.flatMap((release) =>
    (["flagged", "rest"] as const).map((priorityClass) => ({ priorityClass, release })),
  );
  const offset = processedCount % (rotation.length || 1);
  let job = await lockModelJobOfClass(db, locks, "complaints");
  for (const { priorityClass, release } of [...rotation.slice(offset), ...rotation.slice(0, offset)]) {
    job ??= await lockModelJobOfClass(db, locks, priorityClass, release);
  }
  return job ?? (await lockModelJobOfClass(db, locks, "flagged")) ?? (await lockModelJobOfClass(db, locks, "rest"));
}

/**
 * Stores the model's diagnosis, unless the answer has changed, and so been queued again, since `job` was read. If
 * `result` is an error message, the answer keeps its current diagnosis and leaves the queue.
 */
export async function storeRecheck(db: Db, job: JobRow, result: Diagnosis | string): Promise<void> {
  await lockTraces(db, [job.id]);
  const row = (await dequeueJob(db, job)) && (await selectAnswer(db, job.id));
  if (!row) return;
  const diagnosis = typeof result === "string" ? { ...row.diagnosis!, checker: "fallback", fallback: result } : result;
  await upsertAnswer(db, await buildAnswerRow(db, { ...row, diagnosis }), row);
  await incrementRevision(db);
}
