import { extractDigits, listGroupPrefixes, NUMBER_START, SEPARATORS } from "./digit-runs";

const CANDIDATE = new RegExp(
  String.raw`${NUMBER_START}[2-6](?:(?:[${SEPARATORS}]?\d){12,18}|\d{3}(?:\.\d{4}){3})(?!\w|\.\d)`,
  "g",
);

function hasValidLuhnChecksum(digits: string): boolean {
  const doubleDigit = (digit: number): number => ((digit * 2) % 10) + Number(digit > 4);
  const checksum = Array.from(digits, Number)
    .reverse()
    .reduce((sum, digit, index) => sum + (index % 2 ? doubleDigit(digit) : digit), 0);
  return checksum % 10 === 0;
}

/** Replaces each card number in `text`. Its expiry date or security code may follow in the same run of digits. */
export function maskCards(text: string, createTag: (digits: string) => string): string {
  return text.replace(CANDIDATE, (run) => {
    const card = listGroupPrefixes(run).find((prefix) => {
      const digits = extractDigits(prefix);
      return digits.length >= (prefix === run ? 13 : 15) && hasValidLuhnChecksum(digits);
    });
    return card ? createTag(extractDigits(card)) + run.slice(card.length) : run;
  });
}
