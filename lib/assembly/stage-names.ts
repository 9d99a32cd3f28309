import { LRUCache } from "lru-cache";
import type { StageKind } from "./answer";
import { normalizeIdentifier } from "./extraction/polarity";
import type { Step } from "./tree/steps";

// No tracing convention marks these stages, so they are inferred from step names.
const STAGE_PATTERNS: [RegExp, StageKind][] = [
  [/\b(?:rerank|re rank|ranker|compress)/, "rerank"],
  [/\b(?:route|router|routing|classif|intent|triage|handoff)/, "route"],
  [
    /\b(?:rewrit|reformulat|condense|contextuali[sz]e|rephrase|hyde|decompos|(?:generate|write|plan|build) (?:\w+ )?quer|(?:transform|expand) quer)/,
    "rewrite",
  ],
  [
    /\b(?:reflect|judge|hallucinat|critique|grounded|verif|faithful|(?:answer|generation) grader|(?:grade|check) (?:answer|generation|support|useful))/,
    "reflect",
  ],
  [/\b(?:grade|grading|grader|relevance)/, "grade"],
  [
    /\b(?:retriev|search|knn|(?:fetch|get|find|load|query) (?:\w+ )?(?:doc|context|chunk|passage|knowledge|information|index))/,
    "retrieve",
  ],
];

const stageCache = new LRUCache<string, StageKind | "">({
  max: 5000,
  memoMethod: (name) => STAGE_PATTERNS.find(([pattern]) => pattern.test(normalizeIdentifier(name)))?.[1] ?? "",
});
export const inferStageFromName = (name: string): StageKind | undefined =>
  stageCache.memo(name.slice(0, 200)) || undefined;

/**
 * The step whose name identifies the stage of `step`. A model call is usually named after its model, so its ancestors
 * are checked too.
 */
export function findStageNamingStep(step: Step): Step | undefined {
  if (step.operation === undefined || step.operation === "embed" || step.operation === "prompt") return undefined;
  if (step.operation !== "model") return inferStageFromName(step.name) && step;
  // Skips the root, which is the whole pipeline, and ancestors with a retrieval name, such as a "retrieval chain".
  for (
    let ancestor: Step | null = step, distance = 0;
    ancestor?.parent && distance < 4;
    ancestor = ancestor.parent, distance++
  ) {
    const stage = ancestor.operation && inferStageFromName(ancestor.name);
    if (stage && stage !== "retrieve") return ancestor;
  }
  return undefined;
}

/** The stage that the name of `step`, or of a model call's ancestor, indicates. */
export function inferStepStage(step: Step): StageKind | undefined {
  const namedStep = findStageNamingStep(step);
  return namedStep && inferStageFromName(namedStep.name);
}
