import { toNonBlankString } from "@/lib/assembly/conventions/values";
import { truncateLine } from "@/lib/shared/text/clean-text";
import type { Answer, StepError } from "../answer";
import { isAncestorOrSelf } from "../tree/span-tree";
import { inferStageFromName } from "../stage-names";
import { listAncestors, isBefore, type Step } from "../tree/steps";

type RetrievalState = Pick<Answer, "retrieval" | "chunks" | "dropped">;

const MAX_FAILURES = 50;
/** A guardrail step throws to block a request, which is not a failure. */
const GUARDRAIL_NAME = /guard|moderat|tripwire/i;
const CANCELLATION_MESSAGE =
  /^[\w.]*(?:CancelledError|AbortError|GeneratorExit)\b|(?:operation was|user) aborted|context canceled|client (?:closed|disconnected)/i;

function getErrorDetail({ span: { events, statusMessage, attributes } }: Step): string {
  const exception = events.find(({ name }) => name === "exception")?.attributes["exception.message"];
  const detail =
    toNonBlankString(exception) ??
    toNonBlankString(statusMessage) ??
    toNonBlankString(attributes["error.type"]) ??
    "no message";
  return truncateLine(detail.trim().split(/\n|Traceback \(/)[0] ?? "", 300);
}

function inferBlockedStage(
  failedStep: Step,
  steps: Step[],
  call: Step | undefined,
  retrievalState: RetrievalState,
): StepError["blocked"] {
  if (call?.span.failed && (call === failedStep || isAncestorOrSelf(call, failedStep))) return "model";
  if (failedStep.operation === "model" || (call && !isBefore(failedStep, call))) return null;
  const stepPath = [
    ...listAncestors(failedStep).filter((outer) => !call || !isAncestorOrSelf(outer, call)),
    failedStep,
  ];
  const isRetried = (step: Step): boolean =>
    steps.some(({ name, span }) => name === step.name && !span.failed && span.start >= step.span.start);
  if (stepPath.some((step) => step.span.failed && isRetried(step))) return null;
  const isSearch = stepPath.some(
    (step) =>
      step.operation === "retrieve" || step.operation === "embed" || inferStageFromName(step.name) === "retrieve",
  );
  const hasNoChunks = retrievalState.chunks.length + retrievalState.dropped.length === 0;
  if (isSearch && hasNoChunks) return "search";
  if (stepPath.some(({ operation, span }) => operation === "tool" && span.failed)) return "tool";
  return retrievalState.retrieval === "unrecorded" &&
    !GUARDRAIL_NAME.test(`${failedStep.name} ${getErrorDetail(failedStep)}`)
    ? "other"
    : null;
}

/**
 * The failure of the answering call, or else the first failure that the pipeline did not recover from, or else the
 * last.
 */
export function findError(steps: Step[], call: Step | undefined, retrievalState: RetrievalState): StepError | null {
  // The ancestors of a failed span fail too. In depth-first order, such an ancestor encloses the next failed span.
  const innermostFailures = steps
    .filter(({ span }) => span.failed)
    .filter((step, i, all) => !all[i + 1] || !isAncestorOrSelf(step, all[i + 1]!))
    .slice(-MAX_FAILURES)
    .map((step) => ({ step, blocked: inferBlockedStage(step, steps, call, retrievalState) }));
  const primaryFailure =
    innermostFailures.find(({ blocked }) => blocked === "model") ??
    innermostFailures.find(({ blocked }) => blocked) ??
    innermostFailures.at(-1);
  if (!primaryFailure) return null;
  const { step, blocked } = primaryFailure;
  const message = getErrorDetail(step);
  // A timeout also cancels spans, but then some failed span's message mentions it.
  const cancelled =
    CANCELLATION_MESSAGE.test(message) &&
    !steps.some((other) => other.span.failed && /time[d -]{0,2}out|deadline/i.test(getErrorDetail(other)));
  return { spanId: step.span.spanId, name: step.name, message, blocked, cancelled };
}
