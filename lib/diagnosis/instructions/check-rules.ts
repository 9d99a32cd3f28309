import type { Answer } from "@/lib/assembly/answer";
import type { RuleOrigin } from "../diagnoser";
import { getInstructions } from "../sources";
import type { Instruction, RuleCheckResult } from "./instruction";
import { parsePromptRules, parseQuestionRules, parseRule, type ParsedRule } from "./parse-rules";

export interface CheckedRule {
  rule: string;
  origin: RuleOrigin;
  /** Empty when no part of the rule can be counted. */
  results: { kind: Instruction["kind"]; subject: string; result: RuleCheckResult }[];
}

/**
 * Checks the team's, the prompt's and the user's rules that a count or a text search can decide. `isInformative` is
 * false for small talk and refusals, which are exempt from rules that require content.
 */
export function checkCountedRules(answer: Answer, isInformative: boolean): CheckedRule[] {
  const { teamRules = [], question, answer: text } = answer;
  if (!text?.trim()) return [];
  const rulesByOrigin: [RuleOrigin, ParsedRule[]][] = [
    ["team", teamRules.map(parseRule)],
    ["prompt", parsePromptRules(getInstructions(answer)).filter(({ rule }) => !teamRules.includes(rule))],
    ["question", parseQuestionRules(question ?? "")],
  ];
  const rules = rulesByOrigin.flatMap(([origin, group]) =>
    group.map(({ rule, checks }) => ({
      rule,
      origin,
      results: checks.map((instruction) => ({
        kind: instruction.kind,
        subject: instruction.subject,
        result: instruction.check({ answer, text, isInformative }),
      })),
    })),
  );
  for (const { rule, origin, results } of rules) {
    for (const violation of results.filter(({ result }) => typeof result === "object")) {
      // If the user's rule and the prompt's conflict, following either one is not a violation.
      const isOverridden = rules.some(
        (other) =>
          (other.origin === "question") !== (origin === "question") &&
          other.results.some(
            ({ subject, result }) => subject === violation.subject && subject !== "length" && result === "kept",
          ),
      );
      // The sentences of a truncated chunk remain in the instructions, but are not rules.
      const isChunkText = origin === "prompt" && answer.chunks.some((chunk) => chunk.text.includes(rule));
      if (isOverridden || isChunkText) violation.result = "not_applicable";
    }
  }
  return rules;
}
