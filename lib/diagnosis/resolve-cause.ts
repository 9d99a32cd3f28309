import type { AnswerFeedback } from "@/lib/shared/feedback";
import { truncateLine } from "@/lib/shared/text/clean-text";
import {
  type Finding,
  type FindingBasis,
  type Cause,
  getFindingCause,
  compareCauses,
  type Diagnosis,
  findUserVisibleFinding,
  isFailure,
} from "./diagnosis";
import { buildJudgeFinding, type LlmVerdict, type JudgeResult } from "./llm-verdict";
import type { Lookup } from "./lookup";
import type { Review } from "./review";
import { getWorkingCause } from "./working-cause";
import { computeRuleConfidence } from "./rule-confidence";

/** The inputs to an answer's working cause, in the order in which they are applied. An omitted input has no effect. */
export interface CauseInputs {
  /** The diagnosis from the answer alone. Null until there is one. */
  measured: Diagnosis | null;
  llmVerdict?: LlmVerdict;
  lookup?: Lookup | null;
  feedback?: AnswerFeedback[];
  /** The cause that the latest replay to test it has confirmed. */
  replayedCause?: Cause;
  review?: Review | null;
}

export interface ResolvedCause {
  /** The result of every input but the review, which outranks the diagnosis and never changes it. */
  diagnosis: Diagnosis | null;
  cause: Cause | null;
  basis: FindingBasis | null;
  reason: string | null;
  flagged: boolean;
}

const NOTHING_FOUND =
  "A user complained, but no check found a fault: see whether the answer meets the question, and whether its chunks are right and up to date.";
/** A `JudgeResult` has no confidence field, so this value is used. */
const JUDGE_RESULT_CONFIDENCE = 0.7;
const MAX_NOTE_LENGTH = 240;

/** Decides the working cause. Stored rows, pages, the API and the CLI all take it from here. */
export function resolveCause({
  measured,
  llmVerdict,
  lookup,
  feedback = [],
  replayedCause,
  review,
}: CauseInputs): ResolvedCause {
  let diagnosis = measured && applyLookup(applyLlmVerdict(measured, llmVerdict), lookup);
  if (diagnosis && feedback.some(({ rating }) => rating === "down")) diagnosis = applyComplaint(diagnosis);
  if (diagnosis && diagnosis.cause === replayedCause) diagnosis = markProven(diagnosis);
  const cause = getWorkingCause(diagnosis, review);
  return {
    diagnosis,
    cause,
    basis: review ? "proven" : (diagnosis?.basis ?? null),
    reason:
      review && isReasonOverruled(diagnosis, review)
        ? truncateLine(review.note ?? "A reviewer chose this cause.", MAX_NOTE_LENGTH)
        : (diagnosis?.reason ?? null),
    // A comment with no rating may be praise, so it flags the answer and does not change the cause.
    flagged:
      feedback.some(({ rating }) => rating !== "up") ||
      isFailure(cause) ||
      isFailure(measured?.cause ?? null) ||
      Boolean(measured?.findings.some(({ kind }) => kind === "golden_failed")),
  };
}

function markProven(diagnosis: Diagnosis): Diagnosis {
  const findings = diagnosis.findings.map((finding, index): Finding =>
    index === 0 ? { ...finding, basis: "proven" } : finding,
  );
  return { ...diagnosis, basis: "proven", confidence: 1, findings };
}

function isReasonOverruled(diagnosis: Diagnosis | null, { cause, corrections }: Review): boolean {
  // The reasons of these two causes state claim verdicts, which `corrections.claims` changes.
  return cause !== diagnosis?.cause || (corrections.claims.length > 0 && (cause === "none" || cause === "unsupported"));
}

/** Returns `verdict.diagnosis` if there is one, and otherwise `measured` with `verdict.result` applied. */
function applyLlmVerdict(measured: Diagnosis, verdict?: LlmVerdict): Diagnosis {
  if (!verdict?.result) return measured;
  // Ignores `cause: "none"` from the LLM if a chunk contains a prompt injection, which may have affected it too.
  const hasInjection = measured.findings.some(({ kind }) => kind === "injected_instruction");
  if (verdict.result.cause === "none" && hasInjection && isFailure(measured.cause)) return measured;
  return verdict.diagnosis ?? applyJudgeResult(measured, verdict.result);
}

/** A judge result overrides a suspected cause, but not a proven cause of higher precedence. */
function applyJudgeResult(diagnosis: Diagnosis, { cause, reason, pointer }: JudgeResult): Diagnosis {
  const judgeFindings = cause === "none" ? [] : [buildJudgeFinding({ cause, reason, pointer })];
  // If both have the same cause, the diagnosis's finding is kept, because it is more specific.
  const retained = diagnosis.findings.find((finding) => {
    const findingCause = getFindingCause(finding);
    if (!findingCause || !isFailure(findingCause)) return false;
    return findingCause === cause || (finding.basis === "proven" && compareCauses(findingCause, cause) < 0);
  });
  const first = retained ?? judgeFindings[0];
  const findings = [...new Set([...(first ? [first] : []), ...judgeFindings, ...diagnosis.findings])];
  const verdict = first
    ? { cause: getFindingCause(first)!, basis: first.basis, reason: first.message }
    : ({ cause: "none", basis: "suspected", reason: `The judge found no fault: ${reason}` } as const);
  const confidence = verdict.basis === "proven" ? 1 : JUDGE_RESULT_CONFIDENCE;
  return { ...diagnosis, ...verdict, findings, confidence, suspicion: null };
}

/**
 * Adds the look-up's finding to `diagnosis`. It determines the cause, unless the diagnosis has a failure at an earlier
 * stage.
 */
function applyLookup(diagnosis: Diagnosis, lookup?: Lookup | null): Diagnosis {
  const finding = lookup?.finding;
  const cause = finding && getFindingCause(finding);
  if (!cause) return diagnosis;
  if (compareCauses(diagnosis.cause, cause) < 0) {
    return { ...diagnosis, findings: [...diagnosis.findings, finding] };
  }
  // A missing-context finding from the look-up supersedes the measured one, which it includes.
  const rest = diagnosis.findings.slice(cause === "missing_context" && diagnosis.cause === cause ? 1 : 0);
  const confidence = computeRuleConfidence(finding.basis, cause === diagnosis.cause ? diagnosis.confidence : 0);
  const { basis, message: reason } = finding;
  return { ...diagnosis, cause, basis, reason, confidence, findings: [finding, ...rest], suspicion: null };
}

/** The diagnosis once a user has voted the answer down. */
function applyComplaint(diagnosis: Diagnosis): Diagnosis {
  const { suspicion, findings } = diagnosis;
  if (suspicion) {
    const { confidence, ...finding } = suspicion;
    const cause = getFindingCause(finding)!;
    if (cause === diagnosis.cause) return { ...diagnosis, confidence };
    const others = findings.filter(({ message }) => message !== finding.message);
    return {
      ...diagnosis,
      cause,
      confidence,
      basis: "suspected",
      reason: finding.message,
      findings: [finding, ...others],
    };
  }
  // An undetermined diagnosis already says which evidence is missing.
  if (isFailure(diagnosis.cause) || diagnosis.cause === "undetermined") return diagnosis;
  return {
    ...diagnosis,
    cause: "undetermined",
    confidence: 0,
    basis: "suspected",
    reason: findUserVisibleFinding(findings)?.message ?? NOTHING_FOUND,
  };
}
