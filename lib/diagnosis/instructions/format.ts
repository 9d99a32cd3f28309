import { blankCodeBlocks } from "../prose";
import {
  checkForbiddenPattern,
  type Instruction,
  NEGATION_PATTERN,
  type InstructionParser,
  type RuleCheckResult,
  checkIfInformative,
} from "./instruction";

const BULLET = /^ {0,8}[-*•+] +\S.*/m;
const NUMBERED_ITEM = /^ {0,8}(?:\*\*)?\d{1,2}[.)] +\S.*/m;
const TABLE = /^ {0,8}\|? ?:?-{3,}:? ?\|.*/m;
const HEADING = /^#{1,6} \S.*/m;
const MARKDOWN = new RegExp(
  `\\*\\*[^*\\n]{1,200}\\*\\*|${HEADING.source}|${TABLE.source}|\\[[^[\\]\\n]{1,100}\\]\\(http`,
  "m",
);

/**
 * For each format element: `promptPattern` matches its name in a rule, `answerPattern` matches it in an answer, and
 * `name` is shown in messages.
 */
const FORMAT_ELEMENTS: { promptPattern: string; answerPattern: RegExp; name: string }[] = [
  { promptPattern: "bullet(?:s|ed)?\\b", answerPattern: BULLET, name: "a bulleted list" },
  { promptPattern: "numbered (?:\\w*list|step)", answerPattern: NUMBERED_ITEM, name: "a numbered list" },
  {
    promptPattern: "(?<!(?:numbered|bulleted|bullet|price|long) )lists\\b",
    answerPattern: new RegExp(`${BULLET.source}|${NUMBERED_ITEM.source}`, "m"),
    name: "a list",
  },
  { promptPattern: "tables?\\b", answerPattern: TABLE, name: "a table" },
  { promptPattern: "head(?:ing|er)s\\b", answerPattern: HEADING, name: "a heading" },
  { promptPattern: "markdown\\b(?! (?:table|head|link|code|list))", answerPattern: MARKDOWN, name: "Markdown" },
  {
    promptPattern: "emojis?\\b",
    answerPattern: /\p{Emoji_Presentation}|\p{Extended_Pictographic}\uFE0F/u,
    name: "an emoji",
  },
  {
    promptPattern: "(?:urls?|(?:hyper)?links)\\b(?! (?:that|which|to|from|not|you|other|outside))",
    answerPattern: /https?:\/\/\S+/,
    name: "a link",
  },
  {
    promptPattern: "html\\b",
    answerPattern: /<\/(?:p|b|i|a|ul|ol|li|div|span|strong|em|table|h\d)>|<br ?\/?>/i,
    name: "HTML",
  },
  { promptPattern: "bold\\b(?! claim| statement)", answerPattern: /\*\*[^*\n]{1,200}\*\*/, name: "bold text" },
  { promptPattern: "em[ -]?dash", answerPattern: /—/, name: "an em dash" },
  { promptPattern: "exclamation (?:mark|point)", answerPattern: /!/, name: "an exclamation mark" },
];
const USE_VERB =
  "(?:use|using|put|include|including|write|add|output|return|(?:answer|reply|respond|format)(?: \\w+){0,2} (?:in|with|as))";
const FORMAT_PATTERNS = FORMAT_ELEMENTS.map((element) => ({
  ...element,
  forbidden: new RegExp(
    `(?:\\b${NEGATION_PATTERN} ${USE_VERB} (?:[\\w-]+,? ){0,7}?|\\b(?:no|avoid|without) (?:any |[\\w ]{1,20}(?:,| or) ){0,3})${element.promptPattern}`,
    "i",
  ),
  required: new RegExp(
    `\\b(?:(?:answer|reply|respond|format|present|write|give|compare|show|put|list|summari[sz])\\w*(?: \\w+){0,9} (?:as|in|with|using)|always use|^use|^(?:please )?(?:give|send|make|write) me) (?:an? |only |\\d+ )?(?:short |markdown )?${element.promptPattern}`,
    "i",
  ),
}));
const OPTIONAL_QUALIFIER =
  /\b(?:may|can|prefer\w*|where|appropriate|helpful|possible|sparingly|as needed|(?<! me .*)(?:points|lists?|tables?|bold|headings|emojis?|links) (?:for|to)|for (?:steps|lists|procedures|multi)|or (?:a |in )?(?:short )?(?:paragraph|prose))/i;

const CLOSES_WITH_QUESTION =
  /\b(?:end|finish|close)(?: \w+){0,3} (?:with an? (?:[\w-]+ ){0,2}question\b(?! (?:or|mark))|by asking\b)/i;

export const parseFormatRules: InstructionParser = (sentence) => {
  const instructions = FORMAT_PATTERNS.flatMap(({ forbidden, required, answerPattern, name }): Instruction[] => {
    if (
      forbidden.test(sentence) ||
      (name === "Markdown" &&
        /\bplain text only|\bonly plain text|\b(?:answer|reply|respond|write) in plain text|^(?:use |output )?plain text\b/i.test(
          sentence,
        ))
    ) {
      return [
        createFormatInstruction(name, ({ text }) =>
          checkForbiddenPattern(blankCodeBlocks(text), answerPattern, `uses ${name}`),
        ),
      ];
    }
    // Plain prose is valid Markdown.
    if (/Markdown|HTML|link|bold/.test(name) || !required.test(sentence) || OPTIONAL_QUALIFIER.test(sentence))
      return [];
    const checkRequiredElement: Instruction["check"] = (reply) =>
      checkIfInformative(reply, () => (answerPattern.test(reply.text) ? "kept" : { what: `does not use ${name}` }));
    return [{ ...createFormatInstruction(name, checkRequiredElement), demands: true }];
  });
  if (
    /\b(?:answer|reply|respond|output|return|response)\b(?: \w+){0,4} (?:valid )?json\b/i.test(sentence) &&
    !new RegExp(`\\b${NEGATION_PATTERN}\\b.{0,30}json`, "i").test(sentence)
  ) {
    // A pipeline often extracts the answer from the JSON before it is recorded, so only invalid JSON is a violation.
    instructions.push(createFormatInstruction("JSON", ({ text }) => checkJsonSyntax(text)));
  }
  if (/^(?:please )?(?:give|show|send) me\b.*\b(?:as|in) json\b/i.test(sentence))
    instructions.push(
      createFormatInstruction("JSON", (reply) =>
        checkIfInformative(reply, () => (/[{[]\s*"/.test(reply.text) ? "kept" : { what: "has no JSON" })),
      ),
    );
  if (/\b(?:only|just) (?:an? )?yes or no\b|\byes or no only\b/i.test(sentence))
    instructions.push(
      createFormatInstruction("yes or no", (reply) =>
        checkIfInformative(reply, () => (reply.text.length < 20 ? "kept" : { what: "says more than yes or no" })),
      ),
    );
  if (CLOSES_WITH_QUESTION.test(sentence) && !new RegExp(`\\b${NEGATION_PATTERN}\\b`, "i").test(sentence))
    instructions.push(
      createFormatInstruction("closing question", (reply) =>
        checkIfInformative(reply, () => (/[?？؟]/.test(reply.text) ? "kept" : { what: "asks no question" })),
      ),
    );
  if (/\bcode (?:block|fence)s?\b.{0,40}\blanguage\b|\blanguage\b.{0,20}\bcode (?:block|fence)/i.test(sentence))
    instructions.push(createFormatInstruction("code", ({ text }) => checkCodeBlockLanguages(text)));
  return instructions;
};

function createFormatInstruction(subject: string, check: Instruction["check"]): Instruction {
  return { kind: "format", subject, check };
}

function checkJsonSyntax(text: string): RuleCheckResult {
  if (!/\{\s{0,20}["']/.test(text)) return "unchecked";
  try {
    JSON.parse(text.trim().replace(/^```\w*|```$/g, ""));
    return "kept";
  } catch {
    return { what: "is not valid JSON" };
  }
}

function checkCodeBlockLanguages(text: string): RuleCheckResult {
  const untaggedFence = Array.from(text.matchAll(/^ {0,8}```(\w?)/gm)).find((fence, i) => i % 2 === 0 && !fence[1]);
  return untaggedFence
    ? {
        what: "has a code block with no language",
        text: { start: untaggedFence.index, end: untaggedFence.index + untaggedFence[0].length },
      }
    : "kept";
}
