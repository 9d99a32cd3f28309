import type { FailureCause, ModelCause } from "./diagnoser";
import type { Diagnosis, Finding, FindingPointer } from "./diagnosis";

/** The summary of an LLM's diagnosis. It is all that 0.1.0 stored. */
export interface JudgeResult {
  cause: ModelCause;
  reason: string;
  pointer: FindingPointer;
  model: string;
}

export interface LlmVerdict {
  result: JudgeResult | null;
  /** Null if `result` was stored by 0.1.0, or with an outdated prompt. */
  diagnosis: Diagnosis | null;
}

const FIXES: Record<FailureCause, string> = {
  mismatch: "Correct that source, or rank it lower.",
  missing_context: "Add a document that covers the question, or fix the search if one exists.",
  unsupported: "Tell the model to state only what the chunks say.",
  instruction: "Stress that rule in the prompt.",
};

export function buildJudgeFinding({
  cause,
  reason,
  pointer,
}: Omit<JudgeResult, "model"> & { cause: FailureCause }): Finding {
  const message = `The judge says: ${reason.replace(/(?<![.!?…])$/, ".")} ${FIXES[cause]}`;
  return { kind: `${cause}.judge`, basis: "suspected", message, pointer };
}
