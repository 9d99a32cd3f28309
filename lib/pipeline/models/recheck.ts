import type { AnswerRow } from "@/db/answers";
import type { Db } from "@/db/db";
import { selectFeedback } from "@/db/feedback";
import { getComplaintComment } from "@/lib/diagnosis/complaint-comment";
import { diagnoseAnswer } from "@/lib/diagnosis/diagnose-answer";
import type { Diagnoser } from "@/lib/diagnosis/diagnoser";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { loadAnswer } from "@/lib/pipeline/load-answer";
import { logError } from "@/lib/shared/telemetry/log";
import { getErrorMessage } from "@/lib/shared/text/error-message";

/** Diagnoses a stored answer again. Returns an error message on failure. */
export async function recheckAnswer(db: Db, row: AnswerRow, diagnoser: Diagnoser): Promise<Diagnosis | string> {
  try {
    const loaded = await loadAnswer(db, row);
    if (!loaded) return "Its trace is no longer stored.";
    const comment = getComplaintComment(await selectFeedback(db, row.traceId, row));
    return await diagnoseAnswer(loaded.answer, diagnoser, comment);
  } catch (error) {
    logError("model diagnosis failed", error, { answerId: row.id });
    return getErrorMessage(error);
  }
}
