import { inferStageFromName } from "@/lib/assembly/stage-names";
import {
  type CauseProbabilities,
  type FailureCause,
  MODEL_CAUSES,
  type ModelCause,
  toCauseProbabilities,
} from "./diagnoser";
import { FAILURE_MIX_CAUSES } from "./diagnosis";
import type { DiagnosisFacts } from "./diagnosis-context";
import { describeEvidenceGap } from "./evidence-limits";
import { listPredictedViolations } from "./instructions/predicted-violations";
import { rankChunks } from "./relevant-chunks";
import { isReplacedReply } from "./risks/replaced-reply";

/** How likely a good answer is to get a thumbs-down, relative to a bad one. */
const GOOD_ANSWER_COMPLAINT_RATE = 0.15;
/** The proportion of comments that indicate the wrong cause, because users cannot see the chunks. */
const COMMENT_NOISE = 0.15;

/** Moves the probability of each cause that the trace or the golden case rules out to the cause that is then implied. */
export function constrainProbabilities(facts: DiagnosisFacts): CauseProbabilities {
  const { answer, prediction, sources, refusal, expectation } = facts;
  const probabilities = { ...prediction.causeProbabilities };
  const moveProbability = (from: ModelCause, to: ModelCause): void => {
    probabilities[to] += probabilities[from];
    probabilities[from] = 0;
  };
  const hasDoubtfulSpan = prediction.spans.some(({ label }) => label === "unsupported" || label === "contradicted");
  const isRefusalExpected = refusal !== null && (expectation.expectsRefusal || isReplacedReply(facts));
  // No document would have helped an agent that only calls tools.
  const hasSearched =
    answer.retrieval === "recorded" || answer.toolResults.some(({ name }) => inferStageFromName(name) === "retrieve");

  if (describeEvidenceGap(facts) || (isRefusalExpected && !hasDoubtfulSpan)) {
    moveProbability("missing_context", "none");
    moveProbability("unsupported", "none");
  } else if (expectation.goldSeen.length > 0) moveProbability("missing_context", "unsupported");
  else if (!hasSearched) moveProbability("missing_context", hasDoubtfulSpan ? "unsupported" : "none");
  else if (sources.length === 0) moveProbability("unsupported", "missing_context");

  if (expectation.agrees) moveProbability("mismatch", "none");
  if (expectation.agrees && !hasDoubtfulSpan) moveProbability("unsupported", "none");

  // A cause requires a span, chunk or rule as evidence, unless an LLM stated it with an explanation.
  const requirePointer = (cause: FailureCause, hasPointer: boolean): void => {
    if (!hasPointer && cause !== prediction.statedCause) moveProbability(cause, "none");
  };
  requirePointer("unsupported", hasDoubtfulSpan || refusal !== null);
  requirePointer("mismatch", Boolean(rankChunks(facts, "faultProbability")[0]?.probability));
  requirePointer("instruction", listPredictedViolations(facts).length > 0);
  return probabilities;
}

/** For each of `MODEL_CAUSES`, the index of the cause that `constrainProbabilities` moves its probability to. */
export function listImpliedCauses(facts: DiagnosisFacts): number[] {
  return MODEL_CAUSES.map((source) => {
    const causeProbabilities = toCauseProbabilities(MODEL_CAUSES.map((cause) => Number(cause === source)));
    const constrained = constrainProbabilities({ ...facts, prediction: { ...facts.prediction, causeProbabilities } });
    return MODEL_CAUSES.findIndex((cause) => constrained[cause] === 1);
  });
}

export function rankFailures(probabilities: CauseProbabilities): FailureCause[] {
  return FAILURE_MIX_CAUSES.toSorted((a, b) => probabilities[b] - probabilities[a]);
}

export function selectRaisedCause(probabilities: CauseProbabilities, threshold: number): FailureCause | null {
  return 1 - probabilities.none >= threshold ? rankFailures(probabilities)[0]! : null;
}

/** Applies Bayes' rule for a thumbs-down. `comment` is the result of `Diagnoser.classifyComplaint`, if there is one. */
export function updateForComplaint(
  probabilities: CauseProbabilities,
  comment?: CauseProbabilities,
): CauseProbabilities {
  const weights = MODEL_CAUSES.map((cause) => {
    const likelihood = comment ? (1 - COMMENT_NOISE) * comment[cause] + COMMENT_NOISE / MODEL_CAUSES.length : 1;
    return probabilities[cause] * likelihood * (cause === "none" ? GOOD_ANSWER_COMPLAINT_RATE : 1);
  });
  const total = weights.reduce((a, b) => a + b);
  return toCauseProbabilities(weights.map((weight) => weight / total));
}
