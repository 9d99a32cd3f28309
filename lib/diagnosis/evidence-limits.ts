import type { DiagnosisFacts } from "./diagnosis-context";

/** The reason that no claim of this answer can be marked unsupported, or null if the evidence is complete. */
export function describeEvidenceGap({ answer, isFullyRecorded, sources, prediction }: DiagnosisFacts): string | null {
  if (answer.retrieval === "unrecorded") return "The trace does not say what was retrieved";
  if (!isFullyRecorded) return "Part of the evidence is missing from the trace";
  if (prediction.hasUnreadEvidence) return "The context is too long for the checker to read all of it";
  return answer.retrieval === "skipped" && sources.length === 0 ? "Nothing was retrieved to check it against" : null;
}
