import type { Range } from "@/lib/shared/text/range";

// A sentence terminator includes the closing quotes, emphasis and citations after it. Every quantifier is bounded, so
// that splitting takes linear time.
const BOUNDARY =
  /[.!?…]["'”’)*_]{0,4}(?: ?\[[^\]\n]{1,20}\]){0,8}(?=\s(?!\s{0,3}\p{Ll}))|[。！？।؟][」』”]?|\n(?! {0,2}\p{Ll}{2}(?!\w{0,30}["']?:))|(?<=[.!?])\n|:(?= 1\. )|(?<=\p{L}) (?=[2-9]\. \p{Lu})/gu;
const ABBREVIATION =
  /(?:^|[\s(.])(?:\p{Lu}|e\.g|i\.e|vs?|cf|approx|incl|ext|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Rev|Sen|Fig|Vol|Sec|Art|Dept)$/u;
const BEFORE_NUMBER = /\b(?:no|pp?|ca?|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\. \d$/i;
const LIST_NUMBER = /^[\s*#>]*(?:step )?(?:\d{1,3}|[a-z])$/i;

/** The ranges of the sentences in `text`, without surrounding whitespace. A line of a list or table is a sentence. */
export function splitSentences(text: string): Range[] {
  const sentences: Range[] = [];
  let start = 0;
  const endSentence = (end: number): void => {
    const segment = text.slice(start, end);
    const length = segment.trim().length;
    const from = end - segment.trimStart().length;
    if (length > 0) sentences.push({ start: from, end: from + length });
    start = end;
  };
  for (const { 0: boundary, index } of text.matchAll(BOUNDARY)) {
    // "1. Rest 2. Fluids" is a list on one line, and "see step 2. Then" is not.
    if (
      boundary === " " &&
      !text
        .slice(start, index)
        .trimStart()
        .startsWith(`${Number(text[index + 1]) - 1}. `)
    )
      continue;
    if (boundary !== "." || !isNonTerminalDot(text, start, index)) endSentence(index + boundary.length);
  }
  endSentence(text.length);
  return sentences;
}

function isNonTerminalDot(text: string, start: number, dotIndex: number): boolean {
  const from = Math.max(start, dotIndex - 12);
  const precedingText = text.slice(from, dotIndex);
  if (ABBREVIATION.test(precedingText) || BEFORE_NUMBER.test(text.slice(from, dotIndex + 3))) return true;
  return from === start && LIST_NUMBER.test(precedingText);
}
