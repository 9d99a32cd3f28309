import type { Answer } from "@/lib/assembly/answer";
import { splitSentences } from "./text/sentences";
import type { Range } from "@/lib/shared/text/range";
import { blankCitationMarkup } from "./citations";
import { scanJsonReply } from "./json-reply";
import { blankReasoning, findCodeBlocks, extractProse } from "./prose";

export interface AnswerSpan extends Range {
  /** A `field` is a key of a JSON reply, with a value that is not prose. */
  kind: "prose" | "code" | "field";
}

const LIST_MARKER = /^(?:>\s{0,3}){0,3}(?:(?:[-*+•–]|\d{1,3}[.)]|[a-z]\))\s+|\|\s*)?/;

/**
 * The answer, with spaces in place of the model's reasoning, of citation markup and of lines that the application added around the
 * model's reply, such as a disclaimer. Offsets are unchanged.
 */
export function getDiagnosedText({ answer, reply }: Answer): string {
  const text = answer ?? "";
  const replyStart = reply ? text.indexOf(reply) : -1;
  if (replyStart < 0) return blankCitationMarkup(blankReasoning(text));
  const start = text.slice(0, replyStart).lastIndexOf("\n") + 1;
  const end = text.indexOf("\n", replyStart + reply!.length);
  return blankCitationMarkup(blankReasoning(" ".repeat(start) + text.slice(start, end < 0 ? undefined : end)));
}

/** Splits an answer into the spans that get a label: sentences, list items, table rows, JSON fields and code blocks. */
export function splitAnswer(text: string): AnswerSpan[] {
  const prose = extractProse(text);
  const sentences = splitSentences(prose).map(({ start, end }): AnswerSpan => ({
    start: start + LIST_MARKER.exec(prose.slice(start, end))![0].length,
    end,
    kind: "prose",
  }));
  const fields = scanJsonReply(text)?.fields.map((field): AnswerSpan => ({ ...field, kind: "field" })) ?? [];
  const parts = [...sentences, ...fields];
  // A JSON reply is often fenced, and its values are already among `parts`.
  const codeBlocks = findCodeBlocks(text)
    .filter((block) => !parts.some(({ start, end }) => start < block.end && block.start < end))
    .map((block): AnswerSpan => ({ ...block, kind: "code" }));
  const spans = [...parts, ...codeBlocks].filter(({ start, end }) => /[\p{L}\p{N}]/u.test(text.slice(start, end)));
  if (spans.length > 0 || !/[\p{L}\p{N}]/u.test(text)) return spans.sort((a, b) => a.start - b.start);
  return [{ start: text.search(/\S/), end: text.trimEnd().length, kind: "prose" }];
}
