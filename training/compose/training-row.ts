import type { ModelCause, SpanLabel } from "@/lib/diagnosis/diagnoser";
import type { ModelInput } from "@/lib/diagnosis/model/model-input";
import type { Range } from "@/lib/shared/text/range";

export interface LabelledSpan extends Range {
  /** Any of these is correct. */
  labels: SpanLabel[];
  /** The indexes of the sources that support or contradict the span. */
  evidence?: number[];
}

export interface LabelledRule extends Range {
  isViolated: boolean;
}

/** A model input with its labels. A label that is absent is unknown, and adds no loss. */
export interface TrainingRow {
  input: ModelInput;
  /** Any of these is correct. */
  causes?: ModelCause[];
  /** A later span overrides an earlier one. */
  spans?: LabelledSpan[];
  rules?: { prompt: LabelledRule[]; question: LabelledRule[] };
  /** The text of the answer that violates a rule. */
  violations?: Range[];
  sources?: { isRelevant: boolean; isAtFault: boolean }[];
  hasBadClaim?: boolean;
  isSufficient?: boolean;
}
