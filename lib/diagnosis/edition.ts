import type { Passage } from "@/lib/assembly/answer";
import { getPassageTitle } from "@/lib/assembly/passage-title";
import { MONTH_ABBREVIATIONS } from "@/lib/shared/text/months";
import { removeUrlSignature } from "@/lib/shared/text/signed-url";
import { memoizeByChunk } from "./memoize-by-chunk";
import { listMetadataFields } from "./metadata-fields";

/** The edition of a chunk's document, according to its metadata. */
export interface Edition {
  /** The document's title, or else its file name, without dates and versions. */
  name: string | null;
  /** Year, month and day, as many as are known. */
  date: number[] | null;
  version: number[] | null;
  /** Marked as archived, deprecated or superseded. */
  retired: boolean;
}

// Crawl and index dates are excluded, because they do not identify an edition.
const DATE_KEY_PATTERNS = [
  /effective|valid.?from/i,
  /update|modified|modif(?:y|ication)|mod.?date|revised|reviewed|edited|lastmod/i,
  /publi|^date$|^year$|^as.?of$|^edition$/i,
];
const VERSION_KEY = /^(?:doc(?:ument)?.?|api.?)?(?:version|revision|edition)$/i;
const PATH_KEY = /^(?:source|url|uri|path|file.?(?:name|path)?)$/i;
const YEAR = /(?<!\d)((?:19|20)\d\d)(?:[-/](0[1-9]|1[0-2])(?:[-/]([0-3]\d))?)?(?!\d)/;
/** `20261120`, which a PDF's dates follow with a time. */
const COMPACT_DATE = /^(?:D:)?((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(?:\d{6})?(?!\d)/;
const YEAR_LAST_DATE = /^([0-3]?\d)([./-])([0-3]?\d)\2((?:19|20)\d\d)(?!\d)/;
const VERSION = /(?<![a-z])(?:v|version |rev(?:ision)?\.? ?)(\d{1,4}(?:\.\d{1,4}){0,3})/i;
const RETIRED = /(?<![a-z])(?:archived?|deprecated|superseded|obsolete|outdated)(?![a-z])/i;
const EDITION_WORDS = new RegExp(
  `\\([^()]{0,12}${VERSION.source}\\)|${VERSION.source}|\\b20\\d\\d[-/–]\\d\\d\\b(?![-/])|${YEAR.source}|${RETIRED.source}|\\b(?:edition|old|new|current|legacy)\\b|\\.\\w{2,4}$|#.*`,
  "gi",
);

export const getEdition = memoizeByChunk(parseEdition);

function parseEdition(passage: Passage): Edition {
  const fields = listMetadataFields(passage.metadata);
  const listMetadataTexts = (keyPattern: RegExp): string[] =>
    fields.filter(([name]) => keyPattern.test(name)).map(([, value]) => cleanLabel(value));
  const findMetadataText = (keyPattern: RegExp): string => listMetadataTexts(keyPattern)[0] ?? "";
  const title = cleanLabel(getPassageTitle(passage) ?? "");
  const path = findMetadataText(PATH_KEY);
  const labels = `${title} ${path}`;
  const dates = [...DATE_KEY_PATTERNS.flatMap(listMetadataTexts), labels];
  const version = /\d{1,8}(?:\.\d{1,4}){0,3}/.exec(findMetadataText(VERSION_KEY))?.[0] ?? VERSION.exec(labels)?.[1];
  const name = (title || path.slice(path.lastIndexOf("/") + 1))
    .replace(EDITION_WORDS, "")
    .replace(/[^\p{L}\d]+/gu, " ");
  return {
    name: name.trim().toLowerCase() || null,
    date: dates.map(parseDateParts).find(Boolean) ?? null,
    version: version?.split(".").map(Number) ?? null,
    retired:
      RETIRED.test(`${findMetadataText(/^(?:status|state)$/i)} ${path} ${/[([].*/.exec(title)?.[0] ?? ""}`) ||
      findMetadataText(RETIRED) === "true",
  };
}

/** The dates and versions in a URL's signature are not the document's. */
function cleanLabel(text: string): string {
  return removeUrlSignature(text).slice(0, 300);
}

function parseDateParts(text: string): number[] | null {
  // Seconds or milliseconds since the epoch.
  const epoch = /^(\d{10}(?:\d{3})?)(?:\.\d+)?$/.exec(text)?.[1];
  if (epoch) return parseDateParts(new Date(Number(epoch.padEnd(13, "0"))).toISOString());
  const compactParts = COMPACT_DATE.exec(text)?.slice(1).map(Number);
  if (compactParts) return compactParts;
  const [, first, separator, second, year] = YEAR_LAST_DATE.exec(text) ?? [];
  const [a, b] = [Number(first), Number(second)];
  // If the order of day and month is ambiguous, only the year is used.
  if (b <= 12 && (separator === "." || a > 12 || a === b)) return [Number(year), b, a];
  if (a <= 12 && b > 12) return [Number(year), a, b];
  const parts = YEAR.exec(text)?.slice(1).filter(Boolean).map(Number);
  if (parts?.length !== 1) return parts ?? null;
  const month = MONTH_ABBREVIATIONS.findIndex((name) =>
    new RegExp(`\\b${name}[a-z]*\\.? (?:\\d\\d?,? )?${parts[0]}`, "i").test(text),
  );
  return month < 0 ? parts : [...parts, month + 1];
}

/**
 * Compares dates or versions on the parts that both have. Negative if `a` is earlier, and zero if they are equal or
 * either is null.
 */
export function compareNumberLists(a: number[] | null, b: number[] | null): number {
  if (!a || !b) return 0;
  return a.map((part, i) => part - (b[i] ?? part)).find((difference) => difference !== 0) ?? 0;
}

export function formatDateParts(date: number[]): string {
  return date.map((part) => String(part).padStart(2, "0")).join("-");
}

/** Whether `candidate` is later than `baseline` by status, version or date. */
export function isLaterEdition(candidate: Edition, baseline: Edition): boolean {
  return (
    !candidate.retired &&
    (baseline.retired ||
      (compareNumberLists(baseline.version, candidate.version) || compareNumberLists(baseline.date, candidate.date)) <
        0)
  );
}
