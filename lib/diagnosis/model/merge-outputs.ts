// Combines the outputs for the parts of a long answer or a long prompt.
import { splitAnswer } from "../split-answer";
import type { ModelOutput, RuleOutput } from "./decode-output";
import type { ModelInput } from "./model-input";

/** A part shows a violation only by its own offending text, because another part may have what a rule requires. */
function scoreFailure({ features: [none, ...failures], violationRange }: ModelOutput): number {
  return Math.max(...failures.slice(0, violationRange ? 4 : 3)) - none!;
}

/** A rule's violation probability is its minimum over `outputs`, or else that of an output with offending text. */
function mergeRules(outputs: ModelOutput[], promptRules: RuleOutput[]): RuleOutput[] {
  const isSameRule = (a: RuleOutput, b: RuleOutput): boolean => a.role === b.role && a.start === b.start;
  return [...promptRules, ...outputs.flatMap(({ rules }) => rules)]
    .filter((rule, index, rules) => rules.findIndex((other) => isSameRule(rule, other)) === index)
    .map((rule) => {
      const defaultProbability = promptRules.includes(rule) ? rule.violationProbability : 0;
      const findProbability = ({ rules }: ModelOutput): number | undefined =>
        rules.find((other) => isSameRule(rule, other))?.violationProbability;
      const violationProbability = Math.max(
        Math.min(...outputs.map((output) => findProbability(output) ?? defaultProbability)),
        ...outputs.map((output) => (output.violationRange && findProbability(output)) ?? 0),
      );
      return { ...rule, violationProbability };
    });
}

/** `outputs` has one item for each part of the answer. `promptRules` come from reading a long prompt by itself. */
export function mergeOutputs(input: ModelInput, outputs: ModelOutput[], promptRules: RuleOutput[]): ModelOutput {
  const worstOutput = outputs.reduce((a, b) => (scoreFailure(b) > scoreFailure(a) ? b : a));
  const spansByStart = Map.groupBy(
    outputs.flatMap(({ spans }) => spans),
    ({ range }) => range.start,
  );
  return {
    ...worstOutput,
    spans: splitAnswer(input.answer).map(
      ({ start, end }) =>
        spansByStart.get(start)?.reduce((a, b) => (b.risk > a.risk ? b : a)) ?? {
          range: { start, end },
          label: "unchecked",
          risk: 0,
          evidence: null,
          note: "The answer is too long to check all of it",
        },
    ),
    rules: mergeRules(outputs, promptRules),
    hasUnreadEvidence: outputs.some(({ hasUnreadEvidence }) => hasUnreadEvidence),
  };
}
