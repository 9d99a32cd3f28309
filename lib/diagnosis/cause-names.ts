import { getFindingCause, type Cause, type Diagnosis } from "./diagnosis";

/** The display name of each cause, in the UI and the CLI. */
export const CAUSE_NAMES: Record<Cause, string> = {
  missing_context: "Missing context",
  mismatch: "Wrong or stale chunk",
  unsupported: "Unsupported claim",
  instruction: "Broken instruction",
  route: "Wrong route",
  error: "Pipeline error",
  undetermined: "Undetermined",
  none: "No fault found",
};

/** The name of one answer's cause. A refusal makes no claim, so `unsupported` has another name if `isPlainRefusal`. */
export function getCauseName(cause: Cause, isRefusalOnly: boolean): string {
  return cause === "unsupported" && isRefusalOnly ? "Needless refusal" : CAUSE_NAMES[cause];
}

const CLAIM_FINDING_KINDS = ["unsupported.claim", "unsupported.citation", "unsupported.forbidden_fact"];

/** Whether the answer is a refusal, and `diagnosis` does not blame a claim beside it. */
export function isPlainRefusal(diagnosis: Pick<Diagnosis, "outcome" | "findings"> | null): boolean {
  if (diagnosis?.outcome !== "refusal") return false;
  // It need not be the first finding, because a reviewer may choose `unsupported` over the diagnosed cause.
  const finding = diagnosis.findings.find((candidate) => getFindingCause(candidate) === "unsupported");
  return !finding || !CLAIM_FINDING_KINDS.includes(finding.kind);
}
