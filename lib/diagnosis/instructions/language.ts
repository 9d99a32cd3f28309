import { isNonEnglish, LANGUAGE_CODES, getLanguageName, detectLanguageCode } from "@/lib/diagnosis/text/language";
import {
  type RuleViolation,
  type Instruction,
  NEGATION_PATTERN,
  type InstructionParser,
  type RuleCheckInput,
} from "./instruction";

const REPLY_VERB = "\\b(?:answers?|repl(?:y|ies)|respond|responses?|write|speak|explain)\\b";
const NAMED_LANGUAGE_RULE = new RegExp(
  `(?:${REPLY_VERB}[^.?]{0,40}?|^(?:please |only )?|^\\w+: (?=plain ))(?:\\bin |(?<=: ))(?:plain |simple |clear |formal |british |american |brazilian )?(\\w+)(,? (?:or|and) \\w+)?`,
  "gi",
);
const USER_LANGUAGE_RULE = new RegExp(
  `^language: (?:match|mirror|same|follow)\\b|${REPLY_VERB}.{0,30}\\b(?:same language|\\w+(?:'s|s') (?:own )?language|in (?:their|whatever|whichever) language|the language (?:of|in which|that|the|they|used))|\\b(?:match|mirror|use) the (?:\\w+'s'? (?:own )?language|same language\\b|language (?:of|as|that|in which|the)\\b)`,
  "i",
);
const NEGATED_RULE = new RegExp(`\\b${NEGATION_PATTERN} ${REPLY_VERB}`, "i");
// Teams that want one language often write their prompt in it.
const NATIVE_LANGUAGE_RULES: [code: string, pattern: RegExp][] = [
  ["de", /^(?:bitte )?antworte(?:n sie)?(?: (?:immer|stets|nur|bitte|ausschließlich))* auf deutsch(?! oder)/i],
  ["fr", /^réponde?[sz](?: (?:toujours|uniquement))* en français(?! ou)/i],
  ["es", /^(?:respond|contest)[ae](?: (?:siempre|solo|únicamente))* en (?:español|castellano)(?! o )/i],
  ["pt", /^respond[ae](?: (?:sempre|apenas))* em português(?! ou)/i],
  ["it", /^rispondi(?: (?:sempre|solo))* in italiano(?! o )/i],
  ["nl", /^antwoord(?: (?:altijd|alleen))* in het nederlands(?! of)/i],
];
// The detector confuses these on short texts.
const CONFUSABLE_LANGUAGES = ["da no sv", "cs sk", "hr sl sr", "es pt ca", "ru uk be bg", "hi mr"].map((group) =>
  group.split(" "),
);

/** The code for a question that is too short for language detection but is clearly not English. */
const NON_ENGLISH = "other";
const detectUserLanguage = (question: string): string | null =>
  detectLanguageCode(question) ?? (isNonEnglish(question) ? NON_ENGLISH : null);

export const parseLanguageRules: InstructionParser = (sentence) => {
  if (NEGATED_RULE.test(sentence)) return [];
  if (USER_LANGUAGE_RULE.test(sentence))
    return [createLanguageInstruction(({ answer }) => detectUserLanguage(answer.question ?? ""))];
  const exclusiveCode = LANGUAGE_CODES.get(/^(\w+) only\b(?:[,.]|$)/i.exec(sentence)?.[1]!.toLowerCase() ?? "");
  if (exclusiveCode) return [createLanguageInstruction(() => exclusiveCode)];
  const nativeRule = NATIVE_LANGUAGE_RULES.find(([, pattern]) => pattern.test(sentence));
  if (nativeRule) return [createLanguageInstruction(() => nativeRule[0])];
  for (const [, name, alternative] of sentence.matchAll(NAMED_LANGUAGE_RULE)) {
    const code = LANGUAGE_CODES.get(name!.toLowerCase());
    if (code)
      return LANGUAGE_CODES.has(alternative?.split(" ").at(-1)!.toLowerCase() ?? "")
        ? []
        : [createLanguageInstruction(() => code)];
  }
  return [];
};

function createLanguageInstruction(getExpectedLanguage: (reply: RuleCheckInput) => string | null): Instruction {
  return {
    kind: "language",
    subject: "language",
    check(reply) {
      const createViolation = (actualName: string, expectedName: string): RuleViolation => ({
        what: `is in ${actualName}, not ${expectedName}`,
        text: { start: 0, end: reply.text.length },
      });
      const expected = getExpectedLanguage(reply);
      const actual = expected && detectLanguageCode(reply.text);
      if (!expected || !actual) return "unchecked";
      if (expected === NON_ENGLISH)
        return actual === "en" ? createViolation("English", "the user’s language") : "unchecked";
      if (actual === expected) return "kept";
      if (CONFUSABLE_LANGUAGES.some((group) => group.includes(expected) && group.includes(actual))) return "unchecked";
      return createViolation(getLanguageName(actual), getLanguageName(expected));
    },
  };
}
