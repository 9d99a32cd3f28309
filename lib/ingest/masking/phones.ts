import { parsePhoneNumberFromString, PhoneNumber } from "libphonenumber-js/max";
import { extractDigits, listGroupPrefixes, NUMBER_START, SEPARATORS } from "./digit-runs";

const INTERNATIONAL = String.raw`(?:\+|00[${SEPARATORS}]?)[1-9](?:[${SEPARATORS}.()]{0,2}\d){7,14}`;
const WITH_TRUNK_PREFIX = String.raw`\(?0\d(?:[${SEPARATORS}()/]{0,2}\d){7,11}|0\d(?:\.\d\d){4}`;
const NORTH_AMERICAN = String.raw`(?:1[${SEPARATORS}.])?(?:\(\d{3}\)[${SEPARATORS}]?|\d{3}[${SEPARATORS}.])\d{3}[${SEPARATORS}.]\d{4}`;
/** Also the format of ids and amounts, so a match is a phone number only if libphonenumber accepts it. */
const AMBIGUOUS = String.raw`[1-9]\d{8,12}|(?<![\d$€£][${SEPARATORS}]?)(?:\([1-9]\d{1,2}\)|[1-9]\d{1,4})(?:[${SEPARATORS}]\d{2,10}){1,5}(?![${SEPARATORS}]?[$€£%])`;

/** The pre-filter: libphonenumber takes tens of microseconds for a number, so it sees only these matches. */
const CANDIDATE = new RegExp(
  String.raw`${NUMBER_START}(?:(${INTERNATIONAL})|${WITH_TRUNK_PREFIX}|${NORTH_AMERICAN}|(${AMBIGUOUS}))(?!\w|[.:]\d)`,
  "g",
);
/** A date, a range of years, or Unix time in seconds or milliseconds. */
const TIMESTAMP = /^(?:\d\d[/-]\d\d[/-]\d{4}|(?:19|20)\d\d\D(?:\d\d\D\d\d|(?:19|20)\d\d)(?!\d)|1[5-9]\d{8}(?:\d{3})?$)/;

/** By the length of a national number: the calling codes of the large numbering plans where it has no leading zero. */
const CALLING_CODES: Record<number, string[] | undefined> = {
  8: ["45", "47", "65", "852"],
  9: ["34", "48", "351", "420", "56"],
  10: ["1", "91", "52", "39", "57", "55", "30", "7"],
  11: ["86", "55", "7"],
};

const parseInternational = (digits: string): PhoneNumber | undefined => parsePhoneNumberFromString(`+${digits}`);

function isNationalNumber(text: string): boolean {
  const digits = extractDigits(text);
  return Boolean(CALLING_CODES[digits.length]?.some((code) => new PhoneNumber(`+${code}${digits}`).isValid()));
}

/** The prefix of `run` that is a national number with no leading zero, or an international one with no plus sign. */
function findUnprefixedNumber(run: string): string | undefined {
  const prefixes = listGroupPrefixes(run);
  const international = prefixes.findLast((prefix) => {
    const digits = extractDigits(prefix);
    return digits.length >= 11 && digits.length <= 13 && parseInternational(digits)?.isPossible();
  });
  // Two leading digits are a country code more often than an area code.
  return (/^\d\d\D/.test(run) && international) || (prefixes.findLast(isNationalNumber) ?? international);
}

function findInternationalNumber(run: string): string | undefined {
  return listGroupPrefixes(run).findLast((prefix) => {
    const digits = extractDigits(prefix).replace(/^00/, "");
    return digits.length >= 8 && parseInternational(digits)?.isValid();
  });
}

/** Replaces each phone number in `text`. `createTag` gets its last nine digits, which a country code does not change. */
export function maskPhones(text: string, createTag: (digits: string) => string): string {
  return text.replace(CANDIDATE, (run, international?: string, ambiguous?: string) => {
    if (TIMESTAMP.test(run)) return run;
    // Another number may follow in the same run.
    const phone = ambiguous ? findUnprefixedNumber(run) : ((international && findInternationalNumber(run)) ?? run);
    return phone ? createTag(extractDigits(phone).slice(-9)) + run.slice(phone.length) : run;
  });
}
