import type { AnswerView } from "./views";

const MIN_CERTAIN_CONFIDENCE = 0.8;

/** Whether a better diagnoser could change the cause. False if evidence is missing from the trace. */
export function hasUncertainCause({ diagnosis, review, gaps, retrieval }: AnswerView): boolean {
  if (!diagnosis || review || gaps.length > 0 || retrieval === "unrecorded") return false;
  return diagnosis.basis === "suspected" && diagnosis.confidence < MIN_CERTAIN_CONFIDENCE;
}
