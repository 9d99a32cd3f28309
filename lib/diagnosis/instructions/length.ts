import { splitSentences } from "@/lib/diagnosis/text/sentences";
import { normalizeToken } from "@/lib/diagnosis/text/terms";
import { formatCount } from "@/lib/shared/text/format";
import { blankCitationMarkup, NUMBERED_CITATION, SOURCE_LINE } from "../citations";
import type { Range } from "../diagnosis";
import { extractProse } from "../prose";
import type { Instruction, InstructionParser } from "./instruction";

const AMOUNT =
  /(?:\b(\w+) ?(?:-|–|to|or) ?)?\b(\d[\d,]{0,6}|a single|[a-z]+)[ -](?:short |brief )?(word|sentence|paragraph|character|bullet)s?\b/gi;
const AT_MOST =
  /(?:[<≤]=?|at most|(?:\bno|not|n't|never)\b[^.,]{0,30}(?:more than|longer than|exceed|over)|under|below|within|up to|(?:fewer|less|shorter) than|max(?:imum)?\.?(?: of)?:?|(?:keep|limit)\w*\b[^.]{0,40} to|limit(?: is| of|:)?|\bin(?: just| only| exactly)?) ?$/i;
const AT_MOST_AFTER = /^(?: points?)?,? (?:or (?:fewer|less)|at most|at the most|max|tops|only|limit)/i;
const AT_LEAST = /(?:at least|minimum(?: of)?|no (?:fewer|less) than) $/i;
// A limit on each bullet or on a title does not apply to the whole answer.
const PARTIAL_SCOPE =
  /\b(?:each|per|every) (?!reply|answer|response|message)|\b(?:titles?|headings?|quotes?|subject lines?|sentences (?:of|under|to|short)|paragraphs (?:under|to|short)|(?:start|begin|open|end) with)\b/i;

const FORBIDDEN_HEADINGS = /\b(?:no|without) (?:[\w ]{1,15}(?:,| or) ){0,3}(?:headings?|titles?)\b/i;

const UNIT_SPLITTERS: Record<string, (text: string) => Range[]> = {
  word: (text) => findMatchRanges(text, /\S+/g).filter(({ start, end }) => /[\p{L}\d]/u.test(text.slice(start, end))),
  character: (text) => findMatchRanges(text, /[^]/gu),
  paragraph: (text) => findMatchRanges(text, /[\p{L}\d][^]*?(?=\n[ \r]{0,4}\n|$)/gu),
  bullet: (text) => findMatchRanges(text, /^(?:[-*•+]|\d{1,2}[.)]) +\S.*/gm),
  // Short interjections such as "Sure!" and source lines do not count as sentences.
  sentence: (text) =>
    splitSentences(text).filter(({ start, end }) => end - start > 12 && !SOURCE_LINE.test(text.slice(start, end))),
};

const blankCitations = (text: string): string =>
  blankCitationMarkup(extractProse(text)).replace(NUMBERED_CITATION, (marker) => " ".repeat(marker.length));

/** The length of an answer, as a rule on length counts it. */
export function measureLength(text: string): { words: number; characters: number } {
  return {
    words: UNIT_SPLITTERS.word!(blankCitations(text)).length,
    characters: UNIT_SPLITTERS.character!(text).length,
  };
}

export const parseLengthRules: InstructionParser = (sentence) => {
  if (PARTIAL_SCOPE.test(sentence.replace(FORBIDDEN_HEADINGS, ""))) return [];
  return Array.from(sentence.matchAll(AMOUNT)).flatMap(({ 0: match, 1: rangeStart, 2: amount, 3: unit, index }) => {
    const limit = parseNumberWord(amount!);
    if (!limit) return [];
    const isRange = parseNumberWord(rangeStart ?? "") > 0;
    const prefix = sentence.slice(0, isRange ? index : index + match.lastIndexOf(amount!, match.length - unit!.length));
    if (AT_LEAST.test(prefix)) return [createLengthInstruction(unit!.toLowerCase(), limit, Infinity)];
    if (!AT_MOST.test(prefix) && !AT_MOST_AFTER.test(sentence.slice(index + match.length))) return [];
    // "In 100 words" means about that many.
    const isApproximate =
      /\bin $/i.test(prefix) && /word/i.test(unit!) && !AT_MOST_AFTER.test(sentence.slice(index + match.length));
    return [createLengthInstruction(unit!.toLowerCase(), 0, isApproximate ? limit * 1.2 : limit)];
  });
};

function parseNumberWord(word: string): number {
  return /^(?:one|a single)$/i.test(word) ? 1 : Number(normalizeToken(word)) || 0;
}

function createLengthInstruction(unit: string, minCount: number, maxCount: number): Instruction {
  return {
    kind: "length",
    subject: "length",
    check({ text, isInformative }) {
      // Most answers are well inside the limit, and need no exact count.
      if (minCount === 0 && (unit === "word" ? text.split(/\s+/).length : text.length) <= maxCount) return "kept";
      const units = UNIT_SPLITTERS[unit]!(unit === "character" ? text : blankCitations(text));
      const description = `has ${formatCount(units.length, unit)}`;
      const firstExcessUnit = units[Math.floor(maxCount)];
      if (firstExcessUnit) return { what: description, text: { start: firstExcessUnit.start, end: units.at(-1)!.end } };
      if (units.length >= minCount) return "kept";
      return isInformative ? { what: description.replace("has", "has only") } : "not_applicable";
    },
  };
}

function findMatchRanges(text: string, pattern: RegExp): Range[] {
  return Array.from(text.matchAll(pattern), ({ 0: match, index }) => ({ start: index, end: index + match.length }));
}
