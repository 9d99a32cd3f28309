import type { Answer } from "@/lib/assembly/answer";
import { LLM_CHECKER, type RuleOrigin } from "../diagnoser";
import type { Diagnosis } from "../diagnosis";
import { checkCountedRules, type CheckedRule } from "./check-rules";
import type { RuleViolation, Instruction, RuleCheckResult } from "./instruction";
import { isSameRule } from "./predicted-violations";

export interface RuleView {
  rule: string;
  from: RuleOrigin;
  state: "broken" | Exclude<RuleCheckResult, RuleViolation>;
  /** What the state covers: the counted checks, and `meaning` if a model read the rule. */
  checked: (Instruction["kind"] | "meaning")[];
  /** The violation, if `state` is `broken`. */
  breach: (RuleViolation & { suspected?: boolean }) | null;
}

/** A model's verdict is shown as `kept` only below this probability of a violation. */
const MAX_KEPT_PROBABILITY = 0.2;

/** The rules with their states, as the API's answer object lists them. An unchecked rule is never `kept`. */
export function listRuleViews(
  answer: Answer,
  { claims, outcome, findings, checker, predictedRules = [] }: Diagnosis,
): RuleView[] {
  const isInformative =
    outcome !== "refusal" &&
    claims.some(({ verdict, evidence }) => evidence !== null || verdict === "supported" || verdict === "unchecked");
  const countedRules = checkCountedRules(answer, isInformative);
  const uncountedRules = predictedRules
    .filter(({ text }) => !countedRules.some(({ rule }) => isSameRule(rule, text)))
    .map(({ text, origin }): CheckedRule => ({ rule: text, origin, results: [] }));

  return [...countedRules, ...uncountedRules].map(({ rule, origin: from, results }) => {
    const violated = results.find(({ result }) => typeof result === "object");
    const finding = findings.find(({ pointer }) => pointer.rule && isSameRule(pointer.rule, rule));
    // A counted violation has no finding only if an LLM refuted it.
    if (violated && (finding || checker !== LLM_CHECKER))
      return { rule, from, state: "broken", checked: [violated.kind], breach: violated.result as RuleViolation };
    if (finding) {
      const breach = { what: "does not comply with it", text: finding.pointer.text, suspected: true };
      return { rule, from, state: "broken", checked: ["meaning"], breach };
    }
    const hasResult = (expected: RuleCheckResult): boolean => results.some(({ result }) => result === expected);
    const isCounted = results.length > 0 && !violated && !hasResult("unchecked");
    if (isCounted && !hasResult("kept")) return { rule, from, state: "not_applicable", checked: [], breach: null };
    const checked: RuleView["checked"] = isCounted ? [...new Set(results.map(({ kind }) => kind))] : [];
    const predictions = predictedRules.filter(({ text }) => isSameRule(rule, text));
    if (
      predictions.length > 0 &&
      predictions.every(({ violationProbability }) => violationProbability < MAX_KEPT_PROBABILITY)
    )
      checked.push("meaning");
    return { rule, from, state: checked.length > 0 ? "kept" : "unchecked", checked, breach: null };
  });
}
