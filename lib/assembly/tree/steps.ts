import { fillModelCallFields } from "@/lib/assembly/conventions/provider";
import { readSpan } from "@/lib/assembly/conventions/read-span";
import { EMPTY_SPAN_FIELDS, type NormalizedSpan } from "@/lib/assembly/conventions/normalized-span";
import type { Span } from "@/lib/ingest/otlp/span";
import { isAbortedStream } from "../extraction/finish-reason";
import { compareValues, isAncestorOrSelf, buildSpanTree, type SpanNode } from "./span-tree";
import { extractToolFailure } from "../extraction/tool-output";

/** A node of the span tree with its normalized fields. */
export interface Step extends SpanNode, NormalizedSpan {
  name: string;
  parent: Step | null;
  /** The latest end time of the step and its descendants. A coarse clock can end a step before its child. */
  finished: bigint;
}

const MODEL_CALL_FIELDS = [
  "messages",
  "reply",
  "model",
  "finishReason",
  "inputTokens",
  "outputTokens",
  "cachedTokens",
] as const;

const EMPTY_STEP = {
  ...EMPTY_SPAN_FIELDS,
  span: undefined,
  project: "",
  parent: null,
  depth: 0,
  index: 0,
  lastIndex: 0,
  finished: 0n,
};

/** A step whose position in the tree is not set. A tool that reports a failure in its output counts as failed. */
function readDetachedStep(span: Span): Step {
  const step = { ...EMPTY_STEP } as unknown as Step;
  readSpan(span, step);
  step.span = span;
  step.name ??= span.name;
  step.finished = span.end;
  const statusMessage = step.operation === "tool" && extractToolFailure(step.output);
  if (statusMessage)
    Object.assign(step, { span: { ...span, failed: true, statusMessage }, output: undefined, documents: undefined });
  return step;
}

const DETACHED_STEP = Symbol("detached step");

/**
 * Cached, because normalizing a span parses its JSON, which is most of the cost of assembly. The cache is a property that
 * copies of the span omit. In a `WeakMap`, a value that refers to its key would survive every minor garbage collection.
 */
function getDetachedStep(span: Span & { [DETACHED_STEP]?: Step }): Step {
  return (
    span[DETACHED_STEP] ?? Object.defineProperty(span, DETACHED_STEP, { value: readDetachedStep(span) })[DETACHED_STEP]!
  );
}

/**
 * Breaks ties between in-memory steps that are faster than the clock's resolution, by the order in which chunks pass
 * through a pipeline.
 */
const OPERATION_ORDER: Partial<Record<NonNullable<NormalizedSpan["operation"]>, number>> = {
  embed: -2,
  retrieve: -1,
  rerank: 1,
  model: 2,
};
const getOperationOrder = ({ operation }: NormalizedSpan): number => (operation && OPERATION_ORDER[operation]) || 0;

export function buildSteps(spans: Span[]): Step[] {
  const steps: Step[] = [];
  for (const node of buildSpanTree(spans, (span) => getOperationOrder(getDetachedStep(span)))) {
    const step = { ...getDetachedStep(node.span) };
    step.project = node.project;
    step.parent = node.parent && steps[node.parent.index]!;
    step.depth = node.depth;
    step.index = node.index;
    step.lastIndex = node.lastIndex;
    steps.push(step);
  }
  for (const { parent, finished } of steps.toReversed())
    if (parent && parent.finished < finished) parent.finished = finished;
  // If two nested spans record one model call, either may have the content.
  for (const step of steps) {
    const outer = step.operation === "model" && step.parent?.operation === "model" ? step.parent : undefined;
    if (outer && outer.index + 1 === outer.lastIndex)
      for (const key of MODEL_CALL_FIELDS) Object.assign(step, { [key]: step[key] ?? outer[key] });
  }
  for (const step of steps.filter(isAbortedStream)) {
    step.finishReason = "interrupted";
    // AI SDK 6 never ends the span of the aborted call itself, so its parent takes that role.
    if (step.index === step.lastIndex) fillModelCallFields(Object.assign(step, { operation: "model" }));
  }
  return steps;
}

/** The ancestors of `step`, outermost first. */
export function listAncestors(step: Step): Step[] {
  const ancestorSteps: Step[] = [];
  for (let outer = step.parent; outer; outer = outer.parent) ancestorSteps.push(outer);
  return ancestorSteps.reverse();
}

/** Orders steps by end time, with a descendant before its ancestor. */
export function compareByEnd(a: Step, b: Step): number {
  return compareValues(a.finished, b.finished) || a.lastIndex - b.lastIndex || b.depth - a.depth;
}

/** Whether `a` ended before `b` started. Start times have millisecond resolution, so equal starts give false. */
export function isBefore(a: Step, b: Step): boolean {
  return a.span.start < b.span.start && a.span.end <= b.span.start + 1_000_000n;
}

/**
 * Sorts by end time. Steps that end within 1 ms of each other are ordered by start time, and then by `OPERATION_ORDER`.
 */
export function sortByExecutionOrder(steps: Step[]): Step[] {
  const ordered: Step[] = [];
  for (const step of steps.toSorted(compareByEnd)) {
    const shouldPrecede = (other: Step | undefined): boolean =>
      other !== undefined &&
      step.finished - other.finished < 1_000_000n &&
      (step.span.start < other.span.start ||
        (step.span.start === other.span.start && getOperationOrder(step) < getOperationOrder(other))) &&
      !isAncestorOrSelf(step, other) &&
      !isAncestorOrSelf(other, step);
    let insertionIndex = ordered.length;
    while (ordered.length - insertionIndex < 8 && shouldPrecede(ordered[insertionIndex - 1])) insertionIndex--;
    ordered.splice(insertionIndex, 0, step);
  }
  return ordered;
}
