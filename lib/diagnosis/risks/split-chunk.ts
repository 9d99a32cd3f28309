import type { DiagnosisRule } from "../diagnosis-context";
import { findAnsweringChunk } from "../relevant-chunks";
import { listGroundedClaims } from "../used-chunks";
import { formatChunkName } from "../wording";

const NUMBERED_STEP = /^ {0,3}(?:step )?(\d{1,2})[.):] +\S/gim;
const LIST_OR_TABLE_LINE = /(?:^|\n) {0,3}(?:\||(?:[Ss]tep )?\d{1,2}[.):] )/;
const TABLE_ROW = /^\s*\|.*\|.*\S/;
const TABLE_DELIMITER_ROW = /\| ?:?-{3,}/;
const LIST_INTRODUCTION = /\b(?:steps|following|as follows|table|below)\b[^.\n]{0,60}:$/i;

const listStepNumbers = (text: string): number[] =>
  Array.from(text.matchAll(NUMBERED_STEP), (match) => Number(match[1]));

/**
 * Describes how `text` splits a procedure, table or list. Null if it does not, or if one of `visibleTexts` has the
 * remainder. `omittedTexts` are the retrieved or expected chunks that were not in the prompt.
 */
function describeSplit(text: string, visibleTexts: string[], omittedTexts: string[]): string | null {
  const lines = text.trim().split("\n");
  const lastLine = lines.at(-1)!;
  const steps = listStepNumbers(text);
  const createFirstStepMatcher = (step: number) => (other: string) => listStepNumbers(other)[0] === step;
  if (steps.length >= 2 && steps.every((step, i) => step === steps[0]! + i)) {
    // Numbered sections have paragraphs between them, and steps do not.
    const isList = lines.filter((line) => line.trim()).length <= steps.length + 2;
    if (
      isList &&
      steps[0]! > 1 &&
      listStepNumbers(lines.slice(0, 2).join("\n")).length > 0 &&
      !visibleTexts.some((other) => listStepNumbers(other).includes(steps[0]! - 1))
    )
      return `starts at step ${steps[0]} of a procedure`;
    const isNextPart = createFirstStepMatcher(steps.at(-1)! + 1);
    if (
      listStepNumbers(lastLine).length > 0 &&
      !visibleTexts.some(isNextPart) &&
      (omittedTexts.some(isNextPart) || /(?:,| (?:the|an?|and|or|to|then|your))$/.test(lastLine))
    )
      return `stops at step ${steps.at(-1)} of a procedure`;
  }
  const isHeaderlessTable = (other: string): boolean => TABLE_ROW.test(other) && !TABLE_DELIMITER_ROW.test(other);
  if (
    lines.length > 1 &&
    isHeaderlessTable(text) &&
    TABLE_ROW.test(lines[1]!) &&
    /\d/.test(lines[0]!) &&
    !visibleTexts.some((other) => TABLE_DELIMITER_ROW.test(other))
  )
    return "starts in the middle of a table, without its headings";
  if (TABLE_DELIMITER_ROW.test(text) && lastLine.startsWith("|") && !visibleTexts.some(isHeaderlessTable)) {
    const isRowTruncated = !lastLine.endsWith("|") && lines.at(-2)!.trimEnd().endsWith("|");
    if (isRowTruncated || TABLE_DELIMITER_ROW.test(lastLine) || omittedTexts.some(isHeaderlessTable))
      return "stops in the middle of a table";
  }
  const isListContinuation = (other: string): boolean => /^\s*(?:1[.)]|[-*•|]) /.test(other);
  return LIST_INTRODUCTION.test(lastLine.slice(-120)) && !visibleTexts.some(isListContinuation)
    ? "stops just before the list or table that it introduces"
    : null;
}

/** The chunk that the answer needed holds only part of a table or a procedure. */
export const findSplitChunk: DiagnosisRule = (context) => {
  const { answer, sources, claims, expectation, refusal, badClaims } = context;
  const visibleTexts = sources.map(({ text }) => text);
  if (
    !visibleTexts.some((text) => text.trimEnd().endsWith(":") || (text.includes("\n") && LIST_OR_TABLE_LINE.test(text)))
  )
    return [];
  const hasFailed = refusal !== null || badClaims.length > 0;
  // For a good answer, checks only the chunks whose list or table supports a claim.
  const listClaims = listGroundedClaims(claims).filter(({ evidence: { chunk, start, end } }) =>
    LIST_OR_TABLE_LINE.test(answer.chunks[chunk]!.text.slice(start, end)),
  );
  const neededIndexes = hasFailed ? [...expectation.goldSeen, findAnsweringChunk(context) ?? []].flat() : [];
  const omittedTexts = [...answer.chunks, ...answer.dropped, ...answer.expected.chunks].flatMap(({ text }) =>
    visibleTexts.includes(text) ? [] : text,
  );
  for (const chunk of new Set([...neededIndexes, ...listClaims.map(({ evidence }) => evidence.chunk)])) {
    const { text } = answer.chunks[chunk]!;
    const splitDescription = describeSplit(
      text,
      visibleTexts.filter((other) => other !== text),
      omittedTexts,
    );
    if (!splitDescription || (!neededIndexes.includes(chunk) && splitDescription.includes("introduces"))) continue;
    const message = `The answer needed ${formatChunkName(answer, chunk)}, which ${splitDescription}; split documents between sections, or add a chunk’s neighbours to it.`;
    return [{ kind: "split_chunk", basis: "suspected", message, pointer: { chunk } }];
  }
  return [];
};
