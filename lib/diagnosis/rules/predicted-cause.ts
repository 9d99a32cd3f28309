import type { FailureCause } from "../diagnoser";
import { getFindingCause, type Finding } from "../diagnosis";
import type { CandidateFinding, DiagnosisContext, DiagnosisRule } from "../diagnosis-context";
import { isSameRule } from "../instructions/predicted-violations";
import { buildJudgeFinding } from "../llm-verdict";
import { describeMismatch } from "./describe-mismatch";
import { describeMissingContext } from "./describe-missing-context";
import { describeUnsupported } from "./describe-unsupported";
import { describeViolation, listLikelyViolations } from "./describe-violation";
import { isStepFailureFinding } from "./failed-stage";

const DESCRIBERS: Record<FailureCause, (context: DiagnosisContext) => Finding | null> = {
  mismatch: describeMismatch,
  missing_context: describeMissingContext,
  unsupported: describeUnsupported,
  instruction: describeViolation,
};

/** The finding for a cause that an LLM stated without a span, chunk or rule to point at. */
function describeStatedCause(
  { prediction, expectation, sources }: DiagnosisContext,
  cause: FailureCause,
): Finding | null {
  if (cause !== prediction.statedCause) return null;
  const isGoldChunkFaulty = sources.some(
    ({ chunk }, index) => prediction.sources[index]?.faultProbability && expectation.goldSeen.includes(chunk ?? -1),
  );
  return isGoldChunkFaulty ? null : buildJudgeFinding({ cause, reason: prediction.explanation ?? "", pointer: {} });
}

/** Builds the finding for a predicted cause. Returns null if the prediction has nothing to point at. */
export function describeFailure(context: DiagnosisContext, cause: FailureCause): Finding | null {
  const finding = DESCRIBERS[cause](context);
  if (!finding) return describeStatedCause(context, cause);
  const { statedCause, explanation } = context.prediction;
  return cause === statedCause && explanation ? { ...finding, message: `${finding.message} ${explanation}` } : finding;
}

/** Reports the diagnoser's cause, and the causes of later stages that also hold. */
export const reportPredictedCause: DiagnosisRule = (context, earlier) => {
  const { raisedCause, causeProbabilities, badClaims } = context;
  if (!raisedCause) return [];
  const isReported = (cause: FailureCause): boolean =>
    earlier.some((finding) => !finding.isWeak && getFindingCause(finding) === cause);
  const isExplained =
    isReported(raisedCause) || (raisedCause === "missing_context" && earlier.some(isStepFailureFinding));
  const findings: CandidateFinding[] = [];
  const finding = !isExplained && describeFailure(context, raisedCause);
  if (finding)
    findings.push({ ...finding, confidence: finding.basis === "proven" ? undefined : causeProbabilities[raisedCause] });
  if (!finding && !isExplained) return [];
  if (raisedCause !== "unsupported" && badClaims.length > 0) findings.push(describeUnsupported(context)!);
  return [
    ...findings,
    ...listLikelyViolations(context).filter(
      ({ pointer }) =>
        ![...earlier, ...findings].some((other) => other.pointer.rule && isSameRule(other.pointer.rule, pointer.rule!)),
    ),
  ];
};
