import { listModelCalls } from "../extraction/find-exchange";
import { findPassagesInPrompt } from "../extraction/match-prompt";
import { isAncestorOrSelf } from "./span-tree";
import { extractStepAnswer, extractStepQuestion } from "../extraction/step-texts";
import type { Step } from "./steps";

/** Consecutive steps, in depth-first order, that work on one question. */
export interface QuestionRun {
  question: string;
  steps: [Step, ...Step[]];
}

export const hasOperation = ({ steps }: QuestionRun, operation: Step["operation"]): boolean =>
  steps.some((step) => step.operation === operation);

export function getRunAnswer({ steps }: QuestionRun): string {
  const lastCall = listModelCalls(steps).at(-1);
  return (
    (steps[0].operation === "chain" && extractStepAnswer(steps[0])) ||
    (lastCall && extractStepAnswer(lastCall)) ||
    ""
  ).trim();
}

/** A run for each outermost step of the application's own that has a question as its input. That step comes first. */
export function listWrappedRuns(steps: Step[]): QuestionRun[] {
  const runs: QuestionRun[] = [];
  for (const step of steps) {
    const run = runs.at(-1);
    if (run && isAncestorOrSelf(run.steps[0], step)) run.steps.push(step);
    else if (step.operation === "chain") {
      const question = extractStepQuestion(step);
      if (question) runs.push({ question, steps: [step] });
    }
  }
  return runs;
}

export const getSiblingKey = ({ name, span }: Step): string => `${span.parentId} ${name}`;

/** A run for each outermost step with a sibling of its name: a model call, or a span with no question, such as a request. */
export function listContainerRuns(steps: Step[]): QuestionRun[] {
  const containers = steps.filter(
    ({ operation, index, lastIndex }) =>
      operation === "model" || (lastIndex > index && (operation ?? "chain") === "chain"),
  );
  const siblings = Map.groupBy(containers, getSiblingKey);
  const repeated = new Set([...siblings.values()].filter((group) => group.length > 1).flat());
  const groups: QuestionRun["steps"][] = [];
  for (const step of steps) {
    const group = groups.at(-1);
    if (group && isAncestorOrSelf(group[0], step)) group.push(step);
    else if (repeated.has(step) && (step.operation === "model" || !extractStepQuestion(step))) groups.push([step]);
  }
  return groups.flatMap((group) => {
    const isCompleteSubtree = group.length === group[0].lastIndex - group[0].index + 1;
    const question = isCompleteSubtree && group.values().map(extractStepQuestion).find(Boolean);
    return question ? { question, steps: group } : [];
  });
}

/**
 * Runs with no enclosing step: from a search to the last model call whose prompt contains its query and its results.
 */
export function listFlatRuns(steps: Step[]): QuestionRun[] {
  const segments: QuestionRun[] = [];
  for (const step of steps) {
    const segment = segments.at(-1);
    const startsSegment = step.operation === "retrieve" && (!segment || hasOperation(segment, "model"));
    const question = startsSegment && (step.query ?? extractStepQuestion(step));
    if (question) segments.push({ question, steps: [step] });
    else segment?.steps.push(step);
  }
  return segments.flatMap(({ question, steps: [search, ...rest] }): QuestionRun | [] => {
    const documents = [search, ...rest].flatMap((step) => step.documents ?? []).filter(({ text }) => text);
    const callIndex = rest.findLastIndex(
      (step) =>
        step.operation === "model" &&
        extractStepQuestion(step)?.includes(question) &&
        (documents.length === 0 || findPassagesInPrompt(step.messages ?? [], documents).size > 0),
    );
    return callIndex < 0 ? [] : { question, steps: [search, ...rest.slice(0, callIndex + 1)] };
  });
}
