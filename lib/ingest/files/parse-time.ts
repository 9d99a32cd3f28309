import { MONTH_ABBREVIATIONS } from "@/lib/shared/text/months";

const TIME_OF_DAY =
  /(?:T|,?\s+)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*([ap]m)?\s*(?:Z|UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?$/i;
const FORMAT_EXAMPLE = "such as 2027-01-31 or 2027-01-31T09:30:00Z";
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)\w*,?\s*/i;
const NUMERIC_DATE = /^(\d\d?)([/-])(\d\d?)\2(\d{4}|\d\d)\b/;

/**
 * The formats of a file's unambiguous dates, such as `m/d`. The separator is included, because dates with another
 * separator may use another order.
 */
export type DateFormats = ReadonlySet<string>;

/** The format of an unambiguous date, or undefined. `13/01/27` is ambiguous, because its year may be first. */
export function detectDateFormat(text: string): string | undefined {
  const [, a = "", separator, b = "", year = ""] = NUMERIC_DATE.exec(text.trim().replace(WEEKDAY, "")) ?? [];
  if (+a <= 12 && +b > 12) return `m${separator}d`;
  return +a > 12 && +b <= 12 && year.length === 4 ? `d${separator}m` : undefined;
}

/** Returns `[year, month, day]`, or an empty array if `dateText` does not have three parts. */
function parseDateParts(dateText: string, formats?: DateFormats): number[] {
  const text = dateText.replace(WEEKDAY, "");
  const parts = text.split(/[\s,./-]+/);
  const [a = NaN, b = NaN, c = NaN] = parts.map(Number);
  const [firstPartMonth = 0, second = 0] = parts.map(
    (part) => MONTH_ABBREVIATIONS.indexOf(part.slice(0, 3).toLowerCase()) + 1,
  );
  if (parts.length !== 3) return [];
  if (a > 31) return [a, second || b, c];
  if (firstPartMonth || second) return firstPartMonth ? [c, firstPartMonth, b] : [c, second, a];
  // Dates separated by dots are day-first in every locale.
  if (text.includes(".") || a > 12) return [c, b, a];
  const separator = NUMERIC_DATE.exec(text)?.[2];
  const [monthFirst, dayFirst] = [`m${separator}d`, `d${separator}m`].map((format) => formats?.has(format));
  if (b > 12 || (monthFirst && !dayFirst)) return [c < 100 ? 2000 + c : c, a, b];
  if (a === b || (dayFirst && !monthFirst)) return [c, b, a];
  const mixedFormatsHint = dayFirst ? ", and the column uses both orders" : "";
  throw new Error(
    `${text} is ambiguous (day or month first)${mixedFormatsHint}. Use an ISO 8601 date, ${FORMAT_EXAMPLE}`,
  );
}

function parseDateTime(text: string, formats?: DateFormats): number {
  const timeMatch = TIME_OF_DAY.exec(text);
  const [, hour = "0", minute = "0", second = "0", meridiem, sign, zoneHour = "0", zoneMinute = "0"] = timeMatch ?? [];
  const [year = NaN, month = NaN, day = NaN] = parseDateParts(text.slice(0, timeMatch?.index), formats);
  const midnight = new Date(Date.UTC(year, month - 1, day));
  if (midnight.getUTCDate() !== day || midnight.getUTCMonth() !== month - 1 || +hour > 24 || +minute > 59) return NaN;
  const hours = meridiem ? (+hour % 12) + (/p/i.test(meridiem) ? 12 : 0) : +hour;
  const minutes = hours * 60 + +minute - (sign === "-" ? -1 : 1) * (+zoneHour * 60 + +zoneMinute);
  return midnight.getTime() + minutes * 60_000 + Number(second.replace(",", ".")) * 1000;
}

/** Spreadsheets count days from the end of 1899. */
export const convertSerialDate = (days: number): number => Math.round((days - 25_569) * 86_400) * 1000;
const isPlausibleTimestamp = (time: number): boolean => time >= 1e12 && time < 7e12;

/**
 * Returns epoch milliseconds for a date (UTC unless it has an offset), a Unix timestamp in any unit, or a spreadsheet
 * serial date.
 */
export function parseTime(value: string | number, formats?: DateFormats): number {
  const numericValue = Number(value);
  const candidates = Number.isNaN(numericValue)
    ? [parseDateTime(String(value), formats)]
    : [numericValue * 1e3, numericValue, numericValue / 1e3, numericValue / 1e6, convertSerialDate(numericValue)];
  const time = candidates.find(isPlausibleTimestamp);
  if (time === undefined)
    throw new Error(`${String(value).slice(0, 40)} is not a valid date in 2002 or later, ${FORMAT_EXAMPLE}`);
  return time;
}
