import { findFirstValue, isRecord } from "@/lib/assembly/conventions/values";
import type { AttributeValue } from "@/lib/ingest/otlp/span";
import { parseLabelValue } from "./find-labels";
import { interpretCheckResult } from "./polarity";
import { isAncestorOrSelf } from "../tree/span-tree";
import { inferStepStage } from "../stage-names";
import { extractStepAnswer } from "./step-texts";
import { isBefore, type Step } from "../tree/steps";
import { parseStepOutput } from "./verdicts";

const ROUTE_KEYS = [
  "route",
  "intent",
  "destination",
  "datasource",
  "data_source",
  "category",
  "specialist",
  "department",
  "topic",
  "label",
  "next",
  "goto",
];
const NON_ROUTE_KEY = /query|search|keyword|term|lang|locale|sentiment|name|id$/i;

function parseRouteName(value: AttributeValue | undefined): string | undefined {
  const text = parseLabelValue(value)?.replace(/\.$/, "");
  return text && text.length <= 60 && text.split(" ").length <= 4 && !/^[/[{]|\?$/.test(text) ? text : undefined;
}

/** The route in a step's output: a short string, a field in `ROUTE_KEYS`, or an object's only short field. */
function extractRouteChoice(step: Step): string | undefined {
  const output = parseStepOutput(step);
  if (!isRecord(output)) return parseRouteName(output) ?? parseRouteName(extractStepAnswer(step));
  const routeNames = Object.values(output).flatMap(
    (value) => (typeof value === "string" && parseRouteName(value)) || [],
  );
  return (
    findFirstValue(output, ROUTE_KEYS, parseRouteName) ??
    parseRouteName(extractStepAnswer(step)) ??
    (routeNames.length === 1 ? routeNames[0] : undefined)
  );
}

/** Prefers the parent step's spelling of `route`, which may differ in case. */
function normalizeRouteCase({ parent }: Step, route: string): string {
  const parentRoute = parent && parseRouteName(parent.output);
  return parentRoute?.toLowerCase() === route.toLowerCase() ? parentRoute : route;
}

/** Whether `call` passed `value` to a tool. With no record of a tool's input, any tool that ran afterwards counts. */
function isToolArgument(value: string, call: Step, steps: Step[]): boolean {
  const later = steps.filter((step) => step !== call && !isBefore(step, call));
  const tools = later.filter(({ operation }) => operation === "tool");
  if (tools.length === 0) return later.some(({ messages }) => messages?.at(-1)?.role === "tool");
  return tools.some(({ input }) => input === undefined || JSON.stringify(input).includes(value));
}

/**
 * The route that a router step chose, or that the pipeline's state contains. `firstStep` is the first search, or else
 * the answering call.
 */
export function findRouter(
  steps: Step[],
  firstStep: Step | undefined,
): { route: string; step: Step | undefined } | undefined {
  // A graph's later conditional edges also have router-like names, but only choose what to do with the results.
  const earlySteps = steps.filter(
    (step) =>
      step.span.parentId !== null && !(firstStep && (isBefore(firstStep, step) || isAncestorOrSelf(step, firstStep))),
  );
  for (const step of [...earlySteps, ...steps.filter(({ operation }) => operation === "tool")]) {
    const route =
      inferStepStage(step) === "route" &&
      !(step.operation === "model" && step.reply === undefined && !step.toolArguments) &&
      extractRouteChoice(step);
    if (route) return { route, step };
  }
  const stateRoute = steps
    .map(
      (step) =>
        step.operation === "chain" && isRecord(step.output) && parseRouteName(step.output.route ?? step.output.intent),
    )
    .find(Boolean);
  if (stateRoute)
    return { route: stateRoute, step: steps.find((step) => step.operation && extractRouteChoice(step) === stateRoute) };

  // Regardless of its name, an early model call that returns one of the options in its prompt is a router.
  for (const step of earlySteps) {
    const route = step.operation === "model" && step !== firstStep && !inferStepStage(step) && extractRouteChoice(step);
    if (!route || route.includes(" ") || interpretCheckResult("", route) !== null) continue;
    const output = parseStepOutput(step);
    const isListedInPrompt = step.messages?.some(
      ({ role, text }) => (role === "system" || step.messages?.length === 1) && text.includes(route),
    );
    // Structured output and a tool call have the same form, but only a tool call is followed by a tool step.
    const isToolCall = step.reply === undefined && isToolArgument(route, step, steps);
    const key = isRecord(output)
      ? Object.keys(output).find((field) => parseRouteName(output[field]) === route)
      : undefined;
    if (key === undefined ? isListedInPrompt && !isToolCall : !isToolCall && !NON_ROUTE_KEY.test(key))
      return { route: normalizeRouteCase(step, route), step };
  }
  return undefined;
}
