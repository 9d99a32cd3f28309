import { findPassages, findTextPassages } from "@/lib/assembly/conventions/passages";
import { findNestedValue, toNonBlankString } from "@/lib/assembly/conventions/values";
import type { Passage } from "../answer";
import { isProsePassage } from "../tree/step-passages";
import { findPassagesInPrompt } from "./match-prompt";
import { parsePassageText, extractPromptPassages, splitContext } from "./split-context";
import { extractStepQuestion } from "./step-texts";
import { isBefore, type Step } from "../tree/steps";
import { extractToolFailure } from "./tool-output";

const CONTEXT_KEYS = ["context", "context_str", "documents", "docs", "sources", "passages", "summaries"];

/**
 * Finds the model's context when no step returns it. Searches, in order: lists in step inputs and pipeline outputs,
 * tool messages, template variables, and the prompt text.
 */
export function findUnlistedPassages(steps: Step[], call: Step | undefined, enclosingSteps: Step[]): Passage[] {
  const prompt = call?.messages ?? [];
  const applicationSteps = steps.filter(
    (step) => (step.operation === "chain" || step.operation === "prompt") && !(call && isBefore(call, step)),
  );
  const isInPrompt = (list: Passage[] | undefined): list is Passage[] =>
    Boolean(list?.some(isProsePassage)) && (!prompt.length || findPassagesInPrompt(prompt, list ?? []).size > 0);

  const inputs = [call?.variables, ...applicationSteps.map((step) => step.input).reverse()];
  for (const value of [...inputs, ...enclosingSteps.map((step) => step.output)]) {
    const list = findPassages(value) ?? findTextPassages(value)?.flatMap(({ text }) => parsePassageText(text));
    if (isInPrompt(list)) return list;
  }
  const currentTurn = prompt.slice(prompt.findLastIndex(({ role }) => role === "user") + 1);
  const toolPassages = currentTurn.flatMap(
    ({ role, text }) => (role === "tool" && !extractToolFailure(text) && findPassages(text)) || [],
  );
  if (toolPassages.some(isProsePassage))
    return [...new Map(toolPassages.map((passage) => [passage.text, passage])).values()];

  for (const context of inputs.map((input) => findNestedValue(input, CONTEXT_KEYS, toNonBlankString, 2))) {
    const list = context === undefined ? undefined : splitContext(context);
    if (isInPrompt(list)) return list;
  }
  const question = enclosingSteps.map((step) => (step.messages ? undefined : extractStepQuestion(step))).find(Boolean);
  return extractPromptPassages(prompt, question);
}
