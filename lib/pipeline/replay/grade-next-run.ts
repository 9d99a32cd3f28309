import type { Db } from "@/db/db";
import type { ModelLocks } from "@/db/model-locks";
import { selectReplay, selectUngradedReplays } from "@/db/replays";
import type { Diagnoser } from "@/lib/diagnosis/diagnoser";
import { gradeReply, type ReplyGrade } from "@/lib/diagnosis/replay/grade-reply";
import type { Writer } from "@/lib/server/writes";
import { getErrorMessage } from "@/lib/shared/text/error-message";
import { loadArms } from "./load-arms";

type ReplayWriter = Pick<Writer, "storeReplayRun">;
type CreateDiagnoser = (project: string) => Promise<Diagnoser>;

/** Grades one run that is waiting for the local model. Resolves to whether there was one. */
export async function gradeNextRun(
  db: Db,
  locks: ModelLocks,
  writer: ReplayWriter,
  createDiagnoser: CreateDiagnoser,
): Promise<boolean> {
  for (const { id } of await selectUngradedReplays(db))
    if (await locks.tryLock(id)) return await gradeRun(db, id, writer, createDiagnoser).finally(() => locks.unlock(id));
  return false;
}

async function gradeRun(
  db: Db,
  replayId: string,
  writer: ReplayWriter,
  createDiagnoser: CreateDiagnoser,
): Promise<boolean> {
  const replay = await selectReplay(db, replayId);
  const run = replay?.runs.find(({ grade }) => !grade);
  if (!replay || !run) return false;
  const diagnoser = await createDiagnoser(replay.project);
  const grade = await loadArms(db, replay)
    .then((arms) => gradeReply(arms[run.arm], run, replay.plan.fault, diagnoser))
    .catch((error): ReplyGrade => ({ verdict: "unclear", cause: "undetermined", reason: getErrorMessage(error) }));
  await writer.storeReplayRun(replay.id, diagnoser.name, { ...run, grade });
  return true;
}
