import { truncateText } from "./truncate";

/** Replaces NUL and lone surrogates, which some databases cannot store, with U+FFFD. Offsets are preserved. */
export function cleanText(text: string): string {
  return (text.includes("\0") ? text.replaceAll("\0", "\uFFFD") : text).toWellFormed();
}

/** Collapses whitespace and truncates `text` to `maxLength` UTF-16 code units, with an ellipsis. */
export function truncateLine(text: string, maxLength: number): string {
  const line = text
    .slice(0, maxLength * 4)
    .replace(/\s+/g, " ")
    .trim();
  return truncateText(line, maxLength);
}
