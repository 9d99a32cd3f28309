import type { Judgement } from "@/db/judge";
import type { Answer } from "@/lib/assembly/answer";
import { buildDiagnosis } from "@/lib/diagnosis/diagnose-answer";
import { LLM_CHECKER, MODEL_CAUSES, type Prediction } from "@/lib/diagnosis/diagnoser";
import { getFindingCause } from "@/lib/diagnosis/diagnosis";

/** Clears an LLM's output except `result`, which remains in effect until it is replaced. */
export const NO_PREDICTION = { prediction: null, diagnosis: null, cause: null, digest: null };

export function buildJudgement(
  answer: Answer,
  prediction: Prediction,
  { model, version }: { model: string; version: string },
): Pick<Judgement, "state" | "version" | "prediction" | "diagnosis" | "cause" | "result"> {
  const diagnosis = buildDiagnosis(answer, prediction, { name: LLM_CHECKER, version });
  const cause = MODEL_CAUSES.find((modelCause) => modelCause === diagnosis.cause) ?? prediction.statedCause!;
  const reason = cause === prediction.statedCause ? prediction.explanation! : diagnosis.reason;
  const pointer = diagnosis.findings.find((finding) => getFindingCause(finding) === cause)?.pointer ?? {};
  const result = { cause, reason, pointer, model };
  return { state: "judged", version, prediction, diagnosis, cause: diagnosis.cause, result };
}
