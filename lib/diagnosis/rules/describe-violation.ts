import type { RuleOrigin, RulePrediction } from "../diagnoser";
import type { Finding } from "../diagnosis";
import type { DiagnosisContext, DiagnosisRule } from "../diagnosis-context";
import type { RuleViolation } from "../instructions/instruction";
import { isProhibition } from "../instructions/parse-rules";
import { listPredictedViolations } from "../instructions/predicted-violations";
import { quoteText, quoteRange } from "../wording";
import type { FindingSubkind } from "../finding-kinds";

const WORDING: Record<RuleOrigin, [source: string, fix: string]> = {
  team: ["your team’s rule says", "put that rule in the prompt or enforce it in code"],
  prompt: ["the prompt says", "stress that rule or enforce it in code"],
  question: ["the user asked", "tell the model to follow such requests"],
};
/** From this probability on, a violation is reported beside another finding. */
const MIN_SECONDARY_PROBABILITY = 0.8;

function createFinding(
  kind: FindingSubkind<"instruction">,
  rule: string,
  origin: RuleOrigin,
  violation: RuleViolation,
): Finding {
  const [source, fix] = WORDING[origin];
  return {
    kind: `instruction.${kind}`,
    basis: "suspected",
    message: `The answer ${violation.what}, though ${source} ${quoteText(rule, 75)}; ${fix}.`,
    pointer: { rule, ...(violation.text && { text: violation.text }) },
  };
}

function describePrediction(text: string, { text: rule, origin, violationRange }: RulePrediction): Finding {
  const description = violationRange ? `says ${quoteRange(text, violationRange, 60)}` : "does not comply";
  return createFinding(isProhibition(rule) ? "forbidden_topic" : "rule", rule, origin, {
    what: description,
    text: violationRange,
  });
}

export function describeViolation(context: DiagnosisContext): Finding | null {
  const [likeliest] = listPredictedViolations(context);
  return likeliest ? describePrediction(context.text, likeliest) : null;
}

export function listLikelyViolations(context: DiagnosisContext): Finding[] {
  return listPredictedViolations(context)
    .filter(({ violationProbability }) => violationProbability >= MIN_SECONDARY_PROBABILITY)
    .map((prediction) => describePrediction(context.text, prediction));
}

/** One finding for each rule that a count or a search of the answer shows to be violated. */
export const findCountedViolations: DiagnosisRule = ({ countedRules }) =>
  countedRules.flatMap(({ rule, origin, results }) => {
    const { kind, result } = results.find((check) => typeof check.result === "object") ?? {};
    if (typeof result !== "object") return [];
    // The parse of a prompt's sentence is heuristic. A team rule is `proven`, because the team sees its parse on saving
    // it.
    return { ...createFinding(kind!, rule, origin, result), basis: origin === "team" ? "proven" : "suspected" };
  });
