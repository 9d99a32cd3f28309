/**
 * Rejects a position inside a word or a decimal number. "No.", "Tel." or an escaped line break may precede the number.
 */
export const NUMBER_START = String.raw`(?<=^|[^\w.+-]|[A-Za-z]\.|\\[nt])`;
/** The spaces and dashes between digit groups, including the Unicode variants from word processors and web pages. */
export const SEPARATORS = String.raw` \u00a0\u202f\u2009\u2010-\u2013\-`;

export const extractDigits = (text: string): string => text.replace(/\D/g, "");

/** The prefixes of `run` that end with a whole group of digits, shortest first. */
export function listGroupPrefixes(run: string): string[] {
  return Array.from(run.matchAll(/\d(?!\d)/g), ({ index }) => run.slice(0, index + 1));
}
