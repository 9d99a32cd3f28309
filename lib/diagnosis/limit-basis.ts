import type { Answer } from "@/lib/assembly/answer";
import { type FindingBasis, type Cause, getFindingCause, type Finding } from "./diagnosis";

/** The fields that each cause's `proven` basis depends on. A failed span depends on no inferred field. */
const EVIDENCE_FIELDS: Record<Cause, (keyof Answer["provenance"])[]> = {
  error: [],
  route: ["route"],
  mismatch: ["answer", "chunks"],
  missing_context: ["chunks"],
  unsupported: ["answer", "chunks"],
  instruction: ["answer"],
  none: ["answer"],
  undetermined: [],
};

/** Lowers `basis` to `suspected` if `cause` depends on an inferred field of `answer`. */
export function limitBasis(answer: Answer, cause: Cause, basis: FindingBasis): FindingBasis {
  return EVIDENCE_FIELDS[cause].some((field) => answer.provenance[field] === "inferred") ? "suspected" : basis;
}

/** Applies `limitBasis` to a finding that has a cause. */
export function limitFindingBasis<T extends Finding>(answer: Answer, finding: T): T {
  const cause = getFindingCause(finding);
  return cause ? { ...finding, basis: limitBasis(answer, cause, finding.basis) } : finding;
}
