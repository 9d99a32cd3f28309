import { cleanText, truncateLine } from "@/lib/shared/text/clean-text";
import {
  type CauseProbabilities,
  MODEL_CAUSES,
  type Prediction,
  type RulePrediction,
  type SpanPrediction,
  toCauseProbabilities,
} from "../diagnoser";
import { decodeSpanVerdicts, isFaultySpan, UNVERIFIED_RISK } from "./decode-spans";
import type { LlmInput } from "./llm-input";
import { CERTAINTIES, type DiagnosisReply } from "./llm-prompts";
import type { SelectedEvidence } from "./select-evidence";

/** The confidence for each of `CERTAINTIES`. Below 0.9, because the configured LLM may be overconfident. */
const CONFIDENCES = [0.6, 0.7, 0.85];
/** The share of the remaining probability that goes to the runner-up. */
const RUNNER_UP_SHARE = 0.7;
const ENCLOSING_TAG = /^<[\w-]+>|<\/[\w-]+>$/g;
const MAX_TEXT_LENGTH = 400;

function distributeProbability({ cause, runnerUp }: DiagnosisReply, confidence: number): CauseProbabilities {
  const runnerUpProbability = runnerUp && runnerUp !== cause ? RUNNER_UP_SHARE * (1 - confidence) : 0;
  const baseProbability = (1 - confidence - runnerUpProbability) / (MODEL_CAUSES.length - 1);
  return toCauseProbabilities(
    MODEL_CAUSES.map((other) =>
      other === cause ? confidence : baseProbability + (other === runnerUp ? runnerUpProbability : 0),
    ),
  );
}

function decodeRules({ rules, turns, spans }: LlmInput, reply: DiagnosisReply, confidence: number): RulePrediction[] {
  return [...rules, ...turns].flatMap(({ id, origin, text }) => {
    const violation = reply.brokenRules.find((rule) => rule.id === id);
    const isKept = origin !== "question" && reply.keptRules.includes(id);
    const ruleText = truncateLine(text.replace(ENCLOSING_TAG, ""), MAX_TEXT_LENGTH);
    if ((!violation && !isKept) || !/[\p{L}\p{N}]/u.test(ruleText)) return [];
    return {
      text: ruleText,
      origin,
      violationProbability: violation ? confidence : 0,
      violationRange: spans[(violation?.span ?? 0) - 1],
    };
  });
}

/** Whether the other fields of `reply` are consistent with its `cause`. */
function isConsistent(reply: DiagnosisReply, spans: SpanPrediction[]): boolean {
  const hasRefusal = spans.some(({ label }) => label === "refusal" || label === "declined");
  return {
    none: spans.every(({ risk }) => risk < UNVERIFIED_RISK) && reply.brokenRules.length === 0,
    missing_context: hasRefusal || spans.some(isFaultySpan) || reply.relevantSources.length === 0,
    mismatch: reply.faultySource !== null,
    unsupported: hasRefusal || spans.some(isFaultySpan),
    instruction: reply.brokenRules.length > 0,
  }[reply.cause];
}

export function decodeReply(input: LlmInput, evidence: SelectedEvidence, reply: DiagnosisReply): Prediction {
  const certaintyIndex = CERTAINTIES.indexOf(reply.certainty);
  const spans = decodeSpanVerdicts(input, reply, CONFIDENCES[certaintyIndex]!);
  const confidence = CONFIDENCES[isConsistent(reply, spans) ? certaintyIndex : 0]!;
  return {
    spans,
    sources: input.sources.map(({ id }) =>
      evidence.unreadIds.includes(id)
        ? null
        : {
            relevanceProbability: Number(reply.relevantSources.includes(id)),
            faultProbability: id === reply.faultySource ? confidence : 0,
          },
    ),
    rules: decodeRules(input, reply, confidence),
    causeProbabilities: distributeProbability(reply, confidence),
    failureThreshold: 0.5,
    risk: Math.max(0, ...spans.map(({ risk }) => risk)),
    hasUnreadEvidence: evidence.hasUnreadEvidence,
    explanation: truncateLine(cleanText(reply.explanation), MAX_TEXT_LENGTH),
    statedCause: reply.cause,
  };
}
