import { truncateLine } from "./clean-text";

/** Truncates `text` to one line and replaces control, bidirectional and XML-invalid characters with U+FFFD. */
export function toPrintableLine(text: string, maxLength: number): string {
  return truncateLine(text, maxLength)
    .toWellFormed()
    .replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069\uFFFE\uFFFF]/gu, "\uFFFD");
}
