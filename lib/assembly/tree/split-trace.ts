import type { AnswerLocation } from "../answer";
import { findTurns } from "./find-turns";
import type { QuestionRun } from "./runs";
import { listAncestors, type Step } from "./steps";

/** Services that call each other are one pipeline. Two that only share a trace id are not. */
function groupByPipeline(steps: Step[]): Step[][] {
  const callers = new Map<string, string>();
  const findRootProject = (project: string): string => {
    const caller = callers.get(project);
    return caller === undefined ? project : findRootProject(caller);
  };
  for (const { project, parent } of steps) {
    if (parent && findRootProject(project) !== findRootProject(parent.project))
      callers.set(findRootProject(project), findRootProject(parent.project));
  }
  const pipelines = new Map<string, Step[]>();
  for (const step of steps) {
    const rootProject = findRootProject(step.project);
    pipelines.getOrInsert(rootProject, []).push(step);
  }
  return [...pipelines.values()];
}

/** The steps of one answer, and the span ids by which a vote can refer to it. */
export interface TracePart extends Pick<AnswerLocation, "spanIds" | "sharedSpanIds"> {
  steps: Step[];
  /** True for a turn whose outermost span has arrived. Its session's root span may come much later. */
  isComplete: boolean;
}

/**
 * A span that encloses only one turn belongs to that turn. A span between turns, such as a judge's, belongs to the
 * preceding turn.
 */
function locateTurns(turns: QuestionRun[], steps: Step[]): TracePart[] {
  const owners = new Map<string, QuestionRun>();
  const sharedIds = new Set<string>();
  const parentIds = turns.map((turn) => {
    const [first] = turn.steps;
    const ids = [...listAncestors(first), first].flatMap(({ span }) => span.parentId ?? []);
    for (const id of ids) if (owners.getOrInsert(id, turn) !== turn) sharedIds.add(id);
    for (const { span } of turn.steps) owners.set(span.spanId, turn);
    return ids;
  });
  for (const id of sharedIds) owners.delete(id);
  let previousTurn = turns[0];
  for (const { span } of steps.filter((step) => !sharedIds.has(step.span.spanId))) {
    const parentId = span.parentId ?? "";
    const owner = owners.get(span.spanId) ?? (sharedIds.has(parentId) ? previousTurn : owners.get(parentId));
    if (owner) owners.set(span.spanId, (previousTurn = owner));
  }
  const spanIds = Map.groupBy(owners.keys(), (id) => owners.get(id));
  return turns.map((turn, index) => ({
    steps: turn.steps,
    spanIds: spanIds.get(turn) ?? [],
    sharedSpanIds: parentIds[index]!.filter((id) => sharedIds.has(id)),
    isComplete: turn.steps[0].operation !== "retrieve",
  }));
}

function splitPipeline(steps: Step[]): TracePart[] {
  const turns = findTurns(steps);
  if (turns.length > 0) return locateTurns(turns, steps);
  const sharedSpanIds = steps.flatMap(({ parent, span }) => (parent ? [] : (span.parentId ?? [])));
  return [{ steps, spanIds: steps.map(({ span }) => span.spanId), sharedSpanIds, isComplete: false }];
}

/** Splits a trace into one part for each candidate answer. */
export function splitTrace(steps: Step[]): TracePart[] {
  return groupByPipeline(steps).flatMap(splitPipeline);
}
