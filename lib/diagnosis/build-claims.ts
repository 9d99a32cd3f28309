import type { FailureCause, SpanPrediction } from "./diagnoser";
import type { Claim, ClaimVerdict } from "./diagnosis";
import type { DiagnosisFacts } from "./diagnosis-context";
import { describeEvidenceGap } from "./evidence-limits";

/**
 * In a failed answer, claims are flagged from this risk. The riskiest claim is flagged at any risk, except for a
 * mismatch or a refusal.
 */
const MIN_FLAGGED_RISK = 0.6;

export function isBadClaim({ verdict }: Claim): boolean {
  return verdict === "unsupported" || verdict === "contradicted";
}

/**
 * Converts predicted spans to claims. A claim is flagged only if `raisedCause` is a factual failure and the evidence
 * has no gap.
 */
export function buildClaims(facts: DiagnosisFacts, spans: SpanPrediction[], raisedCause: FailureCause | null): Claim[] {
  const gap = describeEvidenceGap(facts);
  const maxRisk = spans.reduce((maximum, { risk }) => Math.max(maximum, risk), 0);
  const isFactualFailure = raisedCause !== null && raisedCause !== "instruction";
  const minRisk = raisedCause === "mismatch" || facts.refusal ? MIN_FLAGGED_RISK : Math.min(MIN_FLAGGED_RISK, maxRisk);

  return spans.map(({ range, label, risk, evidence, hasPromptEvidence, errorRanges, note }): Claim => {
    if (label === "unchecked" || (label !== "supported" && gap)) {
      return { ...range, verdict: "unchecked", risk: 0, evidence: null, note: gap ?? note };
    }
    const isFlagged = label !== "supported" && isFactualFailure && risk >= minRisk;
    const isSupported = label === "supported" && (evidence !== null || hasPromptEvidence);
    const verdict = isFlagged ? (label as ClaimVerdict) : isSupported ? "supported" : "doubtful";
    const chunk = (evidence && facts.sources[evidence.source]!.chunk) ?? null;
    const claim: Claim = { ...range, verdict, risk, evidence: null };
    if (chunk !== null) claim.evidence = { chunk, start: evidence!.start, end: evidence!.end };
    if (note || (isSupported && chunk === null)) claim.note = note ?? "Supported by a tool’s result";
    if (label === "contradicted") claim.differs = isFlagged ? "says otherwise" : "may say otherwise";
    if (errorRanges?.length && !isSupported) claim.wrong = errorRanges;
    return claim;
  });
}
