import { LRUCache } from "lru-cache";
import { isNonEnglish } from "@/lib/diagnosis/text/language";
import { splitSentences } from "@/lib/diagnosis/text/sentences";
import { isNumericTerm, extractTerms } from "@/lib/diagnosis/text/terms";
import { truncateText } from "@/lib/shared/text/truncate";
import { blankCodeBlocks } from "../prose";
import { parseCitationRules } from "./citation";
import { parseFormatRules } from "./format";
import { type Instruction, NEGATION_PATTERN, type InstructionParser } from "./instruction";
import { parseLanguageRules } from "./language";
import { parseLengthRules } from "./length";
import { parsePhraseRules } from "./phrases";

/** A sentence that tells the model what to do. */
export interface ParsedRule {
  rule: string;
  /** The deterministic checks of the rule. Often empty. */
  checks: Instruction[];
}

const INSTRUCTION_PARSERS: InstructionParser[] = [
  parseLanguageRules,
  parseLengthRules,
  parseFormatRules,
  parseCitationRules,
  parsePhraseRules,
];
const MAX_RULE_LENGTH = 400;
const MAX_RULE_COUNT = 100;
const CONDITIONAL =
  /\b(?<!even )(?:if|unless|when|whenever|except|otherwise|in case)\b|^(?:for|on) (?!example|every|each|all (?:answers|replies|responses))[^,:]{1,60}[,:]|\bfor (?!all |every )(?:\S+ ){1,3}(?:questions|queries|requests|users|customers)\b/i;
const GENERIC_TERMS = new Set(
  extractTerms(
    "states says gives contains includes uses makes information fact facts policy procedure question user article passage document docs documentation snippet source context extract excerpt draw take anything knowledge base help come mention product guidance detail rule",
  ),
);
const FORMAT_TERMS = new Set(
  extractTerms(`answer reply respond response message output write format present include add append contain end start begin close
  closing finish sign final last first line sentence phrase word text disclaimer note notice warning verbatim exact exactly
  following form short single keep bullet bulleted point numbered list table heading emoji markdown customer english cite`),
);
/** Matches a question about a rule, which sets none: "Can I reply in French?", "Is the essay limited to 600 words?" */
const NON_REQUEST =
  /\b(?:i|my|we|our)\b(?! (?:want|need|would like|'d like) (?:you|the answer|it|an?))|^\W{0,3}(?:is|are|does|do (?!not)|must|should|why|will (?!you))/i;
/** A pre-filter: most questions have none of these words, and skip the parsers. */
const REQUEST_HINT =
  /\b(?:words?|sentences?|paragraphs?|characters?|bullet\w*|answer|reply|respond|response|write|speak|explain|format|present|give|cite|citations?|sources?|use|using|include|mention|avoid|no|not|don.t|never|without|with|add|plain|table|list|json|code|antworte\w*|réponde?[sz]|respond[ae]|rispondi|antwoord)\b|^(?:please |only )?in /im;
const DIRECTIVE = new RegExp(
  `\\b(?:must|should|always|never|only|do not|don't|avoid|refuse|decline|make sure|ensure)\\b|(?:^|[,:] )(?:please |politely |just )?(?:be|use|keep|answer|reply|respond|write|cite|include|add|end|start|begin|say|tell|ask|give|provide|stay|stick|follow|format|offer|refer|escalate|explain|mention|maintain|address|greet|suggest|recommend|prefer|limit|base|treat|no)\\b`,
  "i",
);
/**
 * Matches a sentence addressed to the model. "Passwords must have at least 12 characters" is a fact, not a rule for the
 * answer.
 */
const ADDRESSED_TO_MODEL = new RegExp(
  `\\b(?:you|assistant|numbered list|answers?|repl(?:y|ies)|responses?|output|citations? (?:is|are))\\b|(?:^|[,:;] |\\()(?:(?:please|also|just|and|so|then|only|now) )*(?:${NEGATION_PATTERN}|always|be|use|keep|respond|write|speak|cite|include|add|append|end|start|begin|close|finish|sign|give|provide|format|present|return|explain|summari[sz]e|compare|label|tag|wrap|name|mark|reference|attribute|follow|call|reply|answer|show|put|say|back|describe|list|tell|stay|limit|max\\w*|at (?:most|least)|up to|under|in|\\d+|one|two|three|four|five|plain|bullet\\w*|match|mirror|\\w+ only[,.]|banned|forbidden|prohibited|(?:every|all|each) (?:fenced|code|claims?|facts?|statements?)|(?:word|length|language)(?: limit)?:|bitte|antwo\\w+|r[eéi]spond\\w*|contest[ae])(?![\\w])`,
  "i",
);
/** A question about the product sets no rule, except an inline length limit: "What is sync, in one sentence?" */
const TOPIC_QUESTION = /\bhow to\b|^\W{0,3}(?:what|which|how|who|when|where|can|could)\b(?! you)/i;
const INLINE_LENGTH_REQUEST = /(?<!^how many.*)\bin (?:\S+ ){1,4}(?:words?|sentences?|paragraphs?|bullet\w*)\b/i;
const BULLET = /^(?:[-*•]|\d{1,2}[.)]|\(?[a-z]\))\s+/;
const HEADING = /^#{1,6} |^<\/?[\w-]+>$|:\**$/;
const PROHIBITION_HEADING = new RegExp(
  `\\b${NEGATION_PATTERN}(?: do(?: (?:any of )?the following| this| these)?)?:?$`,
  "i",
);
/** The heading of a prompt section that contains data or examples, not rules. */
const CONTENT_HEADING =
  /^(?:\w+ )?(?:examples?|context|documents?|sources|passages|excerpts|history|conversation)\b[\w ]{0,20}:?$/i;

const PROHIBITION = new RegExp(`\\b${NEGATION_PATTERN}\\b`, "i");

const CACHE_SIZE = { maxSize: 1_000_000, sizeCalculation: (_: unknown, text: string): number => text.length + 100 };
const promptCache = new LRUCache<string, ParsedRule[]>({
  ...CACHE_SIZE,
  memoMethod: (prompt) => parsePrompt(prompt).slice(0, MAX_RULE_COUNT),
});
// A prompt that includes its chunks' titles differs for every answer, but its sentences repeat.
const sentenceCache = new LRUCache<string, ParsedRule>({ ...CACHE_SIZE, memoMethod: parseSentence });

/** The rules of a prompt, countable or not. */
export function parsePromptRules(instructions: string): ParsedRule[] {
  return promptCache.memo(instructions);
}

/** Each line is interpreted under its heading, such as "Never:", "For refund questions:" or "Example:". */
function parsePrompt(instructions: string): ParsedRule[] {
  const text = blankCodeBlocks(instructions);
  const rules: ParsedRule[] = [];
  let heading = "";
  let previousEnd = 0;
  for (const { start, end } of text.length > 0 ? splitRules(text) : []) {
    const line = stripMarkup(text.slice(start, end));
    const isListItem = BULLET.test(text.slice(start, start + 8));
    if (!isListItem && heading.endsWith(":") && /\n\s*\n/.test(text.slice(previousEnd, start))) heading = "";
    previousEnd = end;
    if (HEADING.test(line) || /^(?:do|don't|do not|never|always)$/i.test(line))
      heading = line.startsWith("</") ? "" : line.replace(/^[#\s]+|[<>]/g, "").replaceAll("_", " ");
    // "Sources" may also head the rule on citing them.
    if (CONTENT_HEADING.test(heading) && !(/^sources/i.test(heading) && parseCitationRules(line).length > 0)) continue;
    const parsed = parseRule(
      isListItem && PROHIBITION_HEADING.test(heading) && !/^(?:never|do not|don't|no)\b/i.test(line)
        ? `Never ${line}`
        : line,
    );
    if (parsed.checks.length > 0 && !ADDRESSED_TO_MODEL.test(parsed.rule)) continue;
    if (
      parsed.checks.length === 0 &&
      (HEADING.test(line) ||
        line === heading ||
        !(isListItem || DIRECTIVE.test(line) || isPossibleNonEnglishRule(line)))
    )
      continue;
    const isConditional =
      CONDITIONAL.test(heading) && !/^when (?:you )?(?:answer|reply|respond|writ)\w*(?: \w+){0,2}:?$/i.test(heading);
    rules.push(isConditional ? { rule: `${heading} ${parsed.rule}`, checks: [] } : parsed);
  }
  return [...new Set(rules)];
}

/**
 * Rules and facts cannot be distinguished in non-English text, so any such line counts, except a chunk label like "[1]
 * Title".
 */
function isPossibleNonEnglishRule(line: string): boolean {
  return !/^\[\d+\]/.test(line) && isNonEnglish(line);
}

function splitRules(text: string): { start: number; end: number }[] {
  const lines: { start: number; end: number }[] = [];
  for (const sentence of splitSentences(text)) {
    const last = lines.at(-1);
    const previousText = last && text.slice(last.start, last.end);
    // A quoted phrase may hold several sentences.
    if (
      previousText &&
      previousText.length < MAX_RULE_LENGTH &&
      previousText.split(/["“”]/).length % 2 === 0 &&
      text[last.end] === " "
    )
      last.end = sentence.end;
    else lines.push({ ...sentence });
  }
  return lines;
}

/** The checkable rules that the user set in the question. */
export function parseQuestionRules(question: string): ParsedRule[] {
  if (!REQUEST_HINT.test(question)) return [];
  return splitRules(question)
    .flatMap(({ start, end }) =>
      stripMarkup(question.slice(start, end)).split(
        /(?<=please|only|less|fewer|words|sentences?)[:,] (?=how|what|wh|can|do|is)/i,
      ),
    )
    .filter((clause) => /^(?:please )?(?:give|show) me\b/i.test(clause) || !NON_REQUEST.test(clause))
    .slice(0, MAX_RULE_COUNT)
    .map((clause) => {
      const parsed = parseSentence(clause);
      if (ADDRESSED_TO_MODEL.test(clause) && !TOPIC_QUESTION.test(clause)) return parsed;
      return {
        ...parsed,
        checks: parsed.checks.filter(({ kind }) => kind === "length" && INLINE_LENGTH_REQUEST.test(clause)),
      };
    })
    .filter(({ checks }) => checks.length > 0);
}

function stripMarkup(sentence: string): string {
  return sentence
    .replace(BULLET, "")
    .replace(/\*\*|^<[\w-]+>(?=.)|(?<=.)<\/[\w-]+>$/g, "")
    .replace(/^(NEVER|ALWAYS):(?= )/i, "$1")
    .replace(/\s+/g, " ")
    .replaceAll("’", "'");
}

/** Parses one rule, as a prompt or a team words it. */
export function parseRule(rule: string): ParsedRule {
  return sentenceCache.memo(rule);
}

export function isProhibition(rule: string): boolean {
  return PROHIBITION.test(rule);
}

/** A conditional rule gets no checks, because only a model can tell whether it applies. */
function parseSentence(rule: string): ParsedRule {
  if (rule.length > MAX_RULE_LENGTH) return { rule: truncateText(rule, MAX_RULE_LENGTH), checks: [] };
  const normalized = rule.replaceAll("’", "'");
  const unquoted = normalized.replace(/["“][^"“”]*["”]/g, "");
  if (CONDITIONAL.test(unquoted)) return { rule, checks: [] };
  // An unknown term may restrict a requirement, as in "Add this to answers on tax".
  const hasUnknownTerms = extractTerms(unquoted).some(
    (term) => !FORMAT_TERMS.has(term) && !GENERIC_TERMS.has(term) && !isNumericTerm(term),
  );
  return {
    rule,
    checks: INSTRUCTION_PARSERS.flatMap((parseInstructions) => parseInstructions(normalized)).filter(
      ({ demands }) => !demands || !hasUnknownTerms,
    ),
  };
}
