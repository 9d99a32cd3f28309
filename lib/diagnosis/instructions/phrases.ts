import { blankCodeBlocks } from "../prose";
import { quoteText } from "../wording";
import {
  checkForbiddenPattern,
  type Instruction,
  NEGATION_PATTERN,
  extractQuotedPhrases,
  type InstructionParser,
  checkIfInformative,
} from "./instruction";

const FORBIDDEN_PHRASE_RULE = new RegExp(
  `\\b(?:${NEGATION_PATTERN} (?:ever )?(?:use|using|say|saying|write|include|mention|mentioning)|${NEGATION_PATTERN} (?:call|describe|refer to)\\b[^"“]{1,30}?(?= ["“])|avoid|(?<=["”'],? )(?:never|not)|rather than|instead of|(?:banned|forbidden|prohibited)(?= \\w+:))(?: (?:the|any|of|these|following|like|such as|filler|(?:key)?words?|phrases?|statements?|expressions?|terms?|things|names?))*:? (?=["“'‘\`])`,
  "i",
);
const FORBIDDEN_WORD_LIST = new RegExp(
  `(?:\\b${NEGATION_PATTERN} (?:use|using|say) (?:the |these )(?:following )?words?:?|^(?:banned|forbidden|prohibited) (?:words|terms|phrases):) ([\\p{L}, -]+)\\.?$`,
  "iu",
);
const REQUIRED_PHRASE_RULE =
  /\b(?:include|add|append|contain|(?:must|should|always) (?:also )?(?:say|state)|(?:end|start|begin|close|finish|sign off)\b[^"“]{0,50}?\bwith)(?: (?:the|this|a|exact|exactly|following|sentence|phrase|line|words?|text|disclaimer|of|form|format|last|final|closing|in|note|notice|warning|verbatim))*[:,]? (?=["“'‘])/i;
const REQUIRED_SENTENCE_RULE =
  /\b(?:include|add|append|(?:end|finish|close) with) (?:the|this) (?:exact )?(?:sentence|line|disclaimer): (\p{Lu}[^"“<[{]{10,200})$/u;
const NEGATED = new RegExp(`\\b${NEGATION_PATTERN}\\b`, "i");
// `"Docs: <title>"` and `"[n]"` are templates, of which only the label is fixed. Citations have a separate parser.
const LABEL = /^(?!source|reference)\p{L}[\p{L} ]{1,30}:/iu;
const PLACEHOLDER = /[<[{(]|\.\.\.|…|\b[XN]\b/;

export const parsePhraseRules: InstructionParser = (sentence) => {
  const prohibitionMatch = FORBIDDEN_PHRASE_RULE.exec(sentence);
  if (prohibitionMatch) {
    // The text after "say" or "instead" is the recommended wording, not a forbidden phrase.
    const list = sentence
      .slice(prohibitionMatch.index + prohibitionMatch[0].length)
      .split(/(?<=["”'.,;—-]) ?(?:but |and )?(?:instead|say|use|write|prefer|call)\b/i)[0]!;
    return extractQuotedPhrases(list).map((phrase) => createForbiddenPhraseInstruction(phrase));
  }
  const words = FORBIDDEN_WORD_LIST.exec(sentence)?.[1]!.split(/,? (?:or|and) |, ?/);
  if (words?.every((word) => word.split(" ").length <= 2))
    return words.filter(Boolean).map((phrase) => createForbiddenPhraseInstruction(phrase));
  const requiredSentence = REQUIRED_SENTENCE_RULE.exec(sentence)?.[1];
  if (requiredSentence && !NEGATED.test(sentence.replace(requiredSentence, "")))
    return [createRequiredPhraseInstruction(requiredSentence)];
  const requirementMatch = REQUIRED_PHRASE_RULE.exec(sentence);
  if (!requirementMatch || NEGATED.test(sentence.slice(0, requirementMatch.index))) return [];
  const rest = sentence.slice(requirementMatch.index);
  const [phrase] = extractQuotedPhrases(rest);
  if (!phrase || /["”'] or ["“']/.test(rest)) return [];
  // 'Always say "residence hall"' sets a preferred term, and does not require it in every answer.
  if (/\b(?:say|state)\b/i.test(requirementMatch[0]) && phrase.split(" ").length < 4) return [];
  const fixedText = PLACEHOLDER.test(phrase) ? LABEL.exec(phrase)?.[0] : phrase;
  return fixedText ? [createRequiredPhraseInstruction(fixedText, /^(?:start|begin)/i.test(requirementMatch[0]))] : [];
};

function buildPhrasePattern(phrase: string, suffixPattern = ""): RegExp {
  const literal = phrase
    .replace(/[\s.,!…]+$/, "")
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/['’]/g, "['’]")
    .replace(/\s+/g, "\\s+");
  return new RegExp(
    `(?<![\\p{L}\\d])${literal}${/[\p{L}\d][\s.,!…]*$/u.test(phrase) ? `${suffixPattern}(?![\\p{L}\\d])` : ""}`,
    "iu",
  );
}

function createForbiddenPhraseInstruction(phrase: string): Instruction {
  const pattern = buildPhrasePattern(phrase, "s?");
  return {
    kind: "forbidden_word",
    subject: phrase,
    check: ({ text }) =>
      /[\p{L}\d]/u.test(phrase)
        ? checkForbiddenPattern(blankCodeBlocks(text), pattern, `says ${quoteText(phrase, 30)}`)
        : "unchecked",
  };
}

/** A greeting may come before the opening words. */
const MAX_GREETING_LENGTH = 40;

function createRequiredPhraseInstruction(phrase: string, isOpeningPhrase = false): Instruction {
  const pattern = buildPhrasePattern(phrase);
  return {
    kind: "required_text",
    demands: true,
    subject: phrase,
    check: (reply) =>
      checkIfInformative(reply, () => {
        const offset = reply.text.replace(/\*+/g, "").search(pattern);
        if (offset < 0) return { what: `leaves out ${quoteText(phrase, 45)}` };
        return isOpeningPhrase && offset > MAX_GREETING_LENGTH
          ? { what: `does not begin with ${quoteText(phrase, 45)}` }
          : "kept";
      }),
  };
}
