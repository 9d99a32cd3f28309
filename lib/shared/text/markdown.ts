import { toPrintableLine } from "./printable";

/** A run of at least `minLength` backticks that is longer than any run in `text`. */
export function createCodeFence(text: string, minLength: number): string {
  return "`".repeat(Math.max(minLength, ...(text.match(/`+/g) ?? []).map((run) => run.length + 1)));
}

/** Wraps `text` in a code span, the only markup in which GitHub does not render links and mentions. */
export function formatCodeSpan(text: string, maxLength: number): string {
  const line = toPrintableLine(text, maxLength);
  const fence = createCodeFence(line, 1);
  return `${fence} ${line} ${fence}`;
}
