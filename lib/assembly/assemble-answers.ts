import type { Span } from "@/lib/ingest/otlp/span";
import type { Answer, LocatedAnswer, PartReference } from "./answer";
import { reserveAnswerId, createAnswerId } from "./answer-id";
import { assemblePart, assembleReferencedPart } from "./assemble-part";
import { removeSyntheticSteps } from "./eval-trace";
import { splitTrace } from "./tree/split-trace";
import { buildSteps } from "./tree/steps";

/** The answers in one trace. The result does not depend on the order of `spans` or on duplicates. */
export function assembleLocatedAnswers(spans: Span[]): LocatedAnswer[] {
  const allSteps = removeSyntheticSteps(buildSteps(spans));
  const hasRoot = allSteps.some(({ span }) => span.parentId === null);
  const parts = splitTrace(allSteps);
  const assembledAnswers = parts.flatMap(({ steps, isComplete, spanIds, sharedSpanIds }) => {
    const assembled = (parts.length > 1 ? assembleReferencedPart : assemblePart)(steps, hasRoot || isComplete);
    if (!assembled) return [];
    const { answer, anchorSpanId, projects, part } = assembled;
    return { answer, location: { anchorSpanId, spanIds, sharedSpanIds, projects }, part };
  });
  const byProject = Map.groupBy(assembledAnswers, ({ answer }) => answer.project);
  const takenIds = new Set<string>();
  return assembledAnswers.map(({ answer, location, part }) => {
    const isOnlyAnswer = byProject.get(answer.project)!.length === 1;
    const id = reserveAnswerId(createAnswerId(answer, isOnlyAnswer ? "" : location.anchorSpanId), takenIds);
    return { answer: Object.assign(answer, { id }), location, part };
  });
}

export function assembleAnswers(spans: Span[]): Answer[] {
  return assembleLocatedAnswers(spans).map(({ answer }) => answer);
}

/**
 * Assembles the answers of `parts` from a subset of their trace's spans. An element is undefined if the result differs
 * from the answer that the reference was created for.
 */
export function reassembleParts(spans: Span[], parts: PartReference[]): (Omit<Answer, "id"> | undefined)[] {
  const allSteps = removeSyntheticSteps(buildSteps(spans));
  return parts.map(({ stepIds, projects, isComplete, answerHash }) => {
    const ids = new Set(stepIds);
    const steps = allSteps.filter(({ span, project }) => ids.has(span.spanId) && projects.includes(project));
    const assembled = steps.length > 0 ? assembleReferencedPart(steps, isComplete) : undefined;
    return assembled?.part?.answerHash === answerHash ? assembled.answer : undefined;
  });
}
