import { getPassageSource } from "@/lib/assembly/passage-source";
import { getPassageTitle } from "@/lib/assembly/passage-title";
import { listStructuredCitations, NUMBERED_CITATION, PROVIDER_CITATION, SOURCE_LINE } from "../citations";
import { findCitedChunks } from "../named-citations";
import { extractProse } from "../prose";
import {
  checkForbiddenPattern,
  NEGATION_PATTERN,
  type InstructionParser,
  type RuleCheckInput,
  type RuleCheckResult,
  checkIfInformative,
} from "./instruction";

const CITATION_REQUIRED =
  /\bcite\b|\b(?:add|close with|end with|give|link to|name)\b.{0,40}\b(?:excerpt|document|article|page|source|snippet)(?:'s)? (?:id|title|url)\b|\b(?:number|id|title|name)s?\b.{0,30} in (?:\w+ )?(?:brackets|parentheses)|\b(?:as|with) (?:a )?footnote|\blink (?:to )?the (?:page|article|source|doc)|\bbracketed (?:\w+ )?(?:reference|number|id)|\b(?:needs?|must|always|every)\b.{0,90}\b(?:such as|like|e\.g\.,?|as) \[\w{1,8}\]|\b(?:number|id)\b,? (?:such as|like|e\.g\.,?|as in) \[\w{1,8}\]|\bwith (?:a line )?["“]sources?:|\b(?:include|add|give|provide|with|end with|list|name) (?:(?:[\w-]+ ){0,2}citations?|(?:your |the |a )?sources?\b(?! (?:code|of|for)))|\bcitations? (?:is|are) (?:required|mandatory)|\b(?:must|should) (?:be cited|(?:have|carry) an? (?:inline )?citation)/i;
const CITATION_NOT_REQUIRED = new RegExp(
  `\\b${NEGATION_PATTERN} (?:\\w+ ){0,2}(?:cite|citations?|sources?|include|list|name)\\b|\\b(?:may|can) cite|\\bonly cite|\\bcite only|\\b(?:where|if) (?:possible|appropriate|relevant|applicable)`,
  "i",
);
// Prompts request many citation styles, so this pattern accepts anything that resembles a citation.
const ANY_CITATION =
  /[[【][^[\]\n]{1,120}[\]】]|https?:\/\/|\b(?:source|passage|document|section|article|page|chunk|doc)s?[ :#]{1,2}[\d"“A-Z]|\(\d{1,2}\)|\b[Aa]ccording to\b|\(Sources?\b|[¹²³⁴-⁹§]|\([^()\n]{0,30}\b[A-Z]{2,8}[ -]?\d/;

const CITATION_FORBIDDEN = new RegExp(
  `\\b${NEGATION_PATTERN} (?:show|include|add|use) (?:any )?(?:[\\w ]{1,20}(?:,| or) ){0,3}citations\\b(?! (?:that|which|to|from|for|not|you|unless))`,
  "i",
);
const CITATION_MARKER = new RegExp(
  `${NUMBERED_CITATION.source}|${PROVIDER_CITATION.source}|${SOURCE_LINE.source}`,
  "im",
);

const NUMBERED_MARKER = new RegExp(NUMBERED_CITATION.source, "i");

export const parseCitationRules: InstructionParser = (sentence) => {
  if (CITATION_FORBIDDEN.test(sentence))
    return [
      {
        kind: "citation",
        subject: "citation",
        check: ({ text }) => checkForbiddenPattern(extractProse(text), CITATION_MARKER, "cites a source"),
      },
    ];
  if (!CITATION_REQUIRED.test(sentence) || CITATION_NOT_REQUIRED.test(sentence)) return [];
  const checkCitation = (reply: RuleCheckInput): RuleCheckResult =>
    checkIfInformative(reply, () => (hasCitation(reply) ? "kept" : { what: "cites no source" }));
  return [{ kind: "citation", subject: "citation", check: checkCitation }];
};

function hasCitation({ text, answer }: RuleCheckInput): boolean {
  if (
    ANY_CITATION.test(text) ||
    CITATION_MARKER.test(answer.answer ?? "") ||
    /\bsources?:/i.test(text) ||
    findCitedChunks(answer).size > 0
  )
    return true;
  // An application may show the citations apart from the text.
  if (answer.reply && (NUMBERED_MARKER.test(answer.reply) || listStructuredCitations(answer).length > 0)) return true;
  const names = answer.chunks.flatMap((chunk) => [
    getPassageTitle(chunk),
    /[^a-z]/.test(chunk.id) && chunk.id,
    getPassageSource(chunk),
  ]);
  return names.some((name) => typeof name === "string" && name.length > 3 && text.includes(name));
}
