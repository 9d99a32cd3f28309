import type { Answer } from "@/lib/assembly/answer";
import type { Range } from "../diagnosis";

/** The input of a rule check. It can be rebuilt from the stored diagnosis, so rule results are computed on read. */
export interface RuleCheckInput {
  answer: Answer;
  text: string;
  /** False for small talk and refusals. */
  isInformative: boolean;
}

export interface RuleViolation {
  /** A description that completes "The answer ...", such as "has 130 words". */
  what: string;
  text?: Range;
}

/**
 * `kept`: the answer complies. `not_applicable`: the rule does not apply to this answer. `unchecked`: compliance is
 * unknown.
 */
export type RuleCheckResult = RuleViolation | "kept" | "not_applicable" | "unchecked";

/** A rule that can be checked. */
export interface Instruction {
  /** The subtype in the finding's kind. */
  kind: "language" | "length" | "format" | "citation" | "required_text" | "forbidden_word";
  /** The aspect of the answer that it governs. A user's rule on the same subject overrides the prompt's. */
  subject: string;
  /** Set if the rule requires content to be present. If misparsed, such a rule would fail every answer. */
  demands?: true;
  check(reply: RuleCheckInput): RuleCheckResult;
}

/** Finds rules of one kind in a sentence of the prompt or the question. */
export type InstructionParser = (sentence: string) => Instruction[];

export const NEGATION_PATTERN =
  "(?:never|do not|don't|must not|mustn't|should not|shouldn't|may not|not (?:allowed|permitted) to|refrain from|avoid|no|without)";

/** The quoted phrases in `sentence`. An apostrophe inside a word is not a quotation mark. */
export function extractQuotedPhrases(sentence: string): string[] {
  const quoted = sentence.matchAll(/["“„«`]([^"“”»`]{1,200})["“”»`]|(?<!\w)['‘](\w.{0,200}?)'(?!\w)/g);
  return Array.from(quoted, (match) => (match[1] ?? match[2]!).trim()).filter(Boolean);
}

/** Runs `check` only for an informative answer. Rules that require content do not apply to small talk and refusals. */
export function checkIfInformative({ isInformative }: RuleCheckInput, check: () => RuleCheckResult): RuleCheckResult {
  return isInformative ? check() : "not_applicable";
}

export function checkForbiddenPattern(text: string, pattern: RegExp, description: string): RuleCheckResult {
  const match = pattern.exec(text);
  return match ? { what: description, text: { start: match.index, end: match.index + match[0].length } } : "kept";
}
