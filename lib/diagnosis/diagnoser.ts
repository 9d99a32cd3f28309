import type { Answer } from "@/lib/assembly/answer";
import type { Range } from "@/lib/shared/text/range";

/** The causes that follow from an answer's meaning. The trace's rules decide the others. */
export const MODEL_CAUSES = ["none", "missing_context", "mismatch", "unsupported", "instruction"] as const;
export type ModelCause = (typeof MODEL_CAUSES)[number];
export type FailureCause = Exclude<ModelCause, "none">;
export type CauseProbabilities = Record<ModelCause, number>;

/** `values` is in the order of `MODEL_CAUSES`. */
export function toCauseProbabilities(values: number[]): CauseProbabilities {
  return Object.fromEntries(MODEL_CAUSES.map((cause, index) => [cause, values[index]!])) as CauseProbabilities;
}

/** `refusal` says that the information is missing. `declined` rejects the request as off topic or forbidden. */
export const SPAN_LABELS = ["no_claim", "supported", "unsupported", "contradicted", "refusal", "declined"] as const;
export type SpanLabel = (typeof SPAN_LABELS)[number];

/** The `name` of the diagnoser that asks the team's own LLM. */
export const LLM_CHECKER = "llm";

export type RuleOrigin = "team" | "prompt" | "question";

/** A range of `listSources(answer)[source].text`. */
export interface SourceRange extends Range {
  source: number;
}

export interface SpanPrediction {
  /** Offsets in `answer.answer`. */
  range: Range;
  /** `unchecked` is a claim that the diagnoser could not judge. */
  label: SpanLabel | "unchecked";
  /** The probability that the span is unsupported or contradicted. */
  risk: number;
  /** The passage that supports or contradicts the span, or else the nearest one. */
  evidence: SourceRange | null;
  /** True if the supporting passage is in the prompt, the conversation or metadata, and not in a source's text. */
  hasPromptEvidence?: boolean;
  /** The incorrect words, when they are only part of the span. */
  errorRanges?: Range[];
  /** Why the span has this label, as a sentence with no full stop. */
  note?: string;
}

export interface SourcePrediction {
  /** The probability that the source answers the question, or a part of it. */
  relevanceProbability: number;
  /** The probability that the answer follows this source although it is outdated or about another case. */
  faultProbability: number;
}

export interface RulePrediction {
  text: string;
  origin: RuleOrigin;
  violationProbability: number;
  /** The text of the answer that violates the rule. */
  violationRange?: Range;
}

export interface Prediction {
  /** In order, with no overlap. */
  spans: SpanPrediction[];
  /** One for each item of `listSources(answer)`. Null for a source that was not read. */
  sources: (SourcePrediction | null)[];
  rules: RulePrediction[];
  causeProbabilities: CauseProbabilities;
  /**
   * With no complaint, a failure is raised if the total failure probability reaches this value, at which false
   * positives are rare.
   */
  failureThreshold: number;
  /** The probability that the answer has an unsupported or contradicted claim. */
  risk: number;
  /** True if the diagnoser skipped sources that could have changed the prediction. */
  hasUnreadEvidence: boolean;
  /** The inputs of the layer that produced `causeProbabilities`, which a project can refit. */
  features?: number[];
  /** The diagnoser's one-sentence explanation of the likeliest cause. */
  explanation?: string;
  /** The cause that an LLM named. Only a fact of the trace overrules it, and never a heuristic. */
  statedCause?: ModelCause;
  /** The result of `compareMeaning` for the answer's reference. `diagnoseAnswer` sets it. */
  matchesReference?: boolean | null;
}

/**
 * Predicts from the meaning of a whole answer. `diagnoseAnswer` combines its prediction with the facts of the trace.
 */
export interface Diagnoser {
  /** Stored as `diagnosis.checker`. */
  name: string;
  /** Changes whenever the prediction for the same answer can change. */
  version: string;
  /** Called only for an answer with text. */
  predict(answer: Answer): Promise<Prediction>;
  /** The probability of each cause given a user's `comment`, with a uniform prior. */
  classifyComplaint?(comment: string): Promise<CauseProbabilities>;
}
