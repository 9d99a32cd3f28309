import { buildSteps, type Step } from "./tree/steps";

/** Answers in this environment never count as live traffic. */
export const EVAL_ENVIRONMENT = "eval";

/**
 * The prefix of the trace ids that `ragcause eval` generates. It identifies a pipeline's spans as test traffic from the
 * first span, regardless of their environment and of whether the eval run is ever uploaded.
 */
export const EVAL_TRACE_PREFIX = "e7a1e7a1ca5e";

/** The attribute that marks the spans that `ragcause eval` synthesizes from a pipeline's response. */
export const SYNTHETIC_SPAN_KEY = "ragcause.stand_in";

export const isEvalTrace = (traceId: string): boolean => traceId.startsWith(EVAL_TRACE_PREFIX);

/** Removes each synthetic step whose operation the pipeline's own spans also record. */
export function removeSyntheticSteps(steps: Step[]): Step[] {
  const pipelineSteps = steps.filter(({ span }) => !(SYNTHETIC_SPAN_KEY in span.attributes));
  if (pipelineSteps.length === steps.length) return steps;
  const remainingSteps = steps.filter(
    (step) => pipelineSteps.includes(step) || !pipelineSteps.some(({ operation }) => operation === step.operation),
  );
  return buildSteps(remainingSteps.map(({ span }) => span));
}
