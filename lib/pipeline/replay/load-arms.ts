import { selectAnswer } from "@/db/answers";
import type { Db } from "@/db/db";
import type { ReplayRow } from "@/db/replays";
import type { Answer } from "@/lib/assembly/answer";
import { readRecordedCall, type RecordedCall } from "@/lib/assembly/recorded-call";
import { applyChange, ensurePrompt } from "@/lib/diagnosis/replay/apply-change";
import { loadAnswer } from "@/lib/pipeline/load-answer";
import type { ReplayArm } from "@/lib/pipeline/views/replay";
import { AppError } from "@/lib/shared/errors";

/** Loads the answer of `replay`, with the prompt and chunks of each arm. */
export async function loadArms(db: Db, replay: ReplayRow): Promise<Record<ReplayArm, Answer> & { call: RecordedCall }> {
  const row = await selectAnswer(db, replay.answerId);
  const loaded =
    row &&
    (await loadAnswer(
      db,
      row.revision === replay.revision ? row : { ...row, revision: replay.revision, source: null },
    ));
  if (!loaded) throw new AppError("not_found", "The answer is no longer in its trace.");
  const control = ensurePrompt(loaded.answer);
  const call = readRecordedCall(loaded.trace.spans, loaded.answer);
  return { control, candidate: applyChange(control, replay.plan.change), call };
}
