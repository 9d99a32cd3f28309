import { splitSentences } from "@/lib/diagnosis/text/sentences";

const PASSAGE_LENGTH = { min: 200, max: 1200 };

/**
 * Splits `text` at sentence boundaries: at headings, at paragraphs once a passage reaches `PASSAGE_LENGTH.min`, and
 * before it exceeds `PASSAGE_LENGTH.max`.
 */
export function splitPassages(text: string): string[] {
  const passages: string[] = [];
  let [from, to] = [0, 0];
  const flushPassage = (nextStart: number): void => {
    // Text without sentence punctuation, such as a scraped table, is split at spaces.
    passages.push(...(text.slice(from, to).match(/\S.{0,1999}(?=\s|$)|\S{1,2000}/gsu) ?? []));
    from = nextStart;
  };
  let isAfterHeading = false;
  for (const { start, end } of splitSentences(text)) {
    const isHeading = /^#{1,6} /.test(text.slice(start, start + 7));
    const isBreak = isHeading || (to - from >= PASSAGE_LENGTH.min && /\n\s*\n/.test(text.slice(to, start)));
    if ((isBreak && !isAfterHeading) || end - from > PASSAGE_LENGTH.max) flushPassage(start);
    isAfterHeading = isHeading;
    to = end;
  }
  flushPassage(to);
  return passages;
}
