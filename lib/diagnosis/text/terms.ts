import { stem } from "porter2";
import { MONTH_NAMES } from "@/lib/shared/text/months";

const FUNCTION_WORDS = new Set(
  `a about above according across actually additionally after again against all almost along already also although always
  am among an and another any anyone anything anywhere are aren around as at based be because been before being below
  besides between both but by can cannot certainly could couldn d did didn do does doesn doing don done down during e each
  either else especially etc even ever every everyone everything finally for from further furthermore g generally get gets
  getting go goes going got had hadn has hasn have haven having he hence her here hers herself him himself his how however i
  if im in indeed instead into is isn it its itself just let like ll lot m many may me might more moreover most much must my
  myself need needs neither never no none nor not nothing now of off often ok okay on once one ones only onto or other others
  otherwise our ours out over overall own per please pls quite rather re really s same shall she should shouldn simply since
  so some someone something still such sure t than that the their theirs them themselves then there therefore these they
  thing things this those though through thus to too toward towards typically under unfortunately until up upon us usually
  various ve very via want was wasn way we well were weren what whatever whats when whenever where whereas whether which
  while who whom whose why will with within without won would wouldn yes yeah yep yup nope yet you your yours yourself
  appear appears approximately currently described due essentially explicitly importantly likely mentioned particularly
  perhaps possibly primarily probably regarding seem seems specifically ultimately`.split(/\s+/),
);

const NUMBER_WORDS = new Map([
  ..."two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
    .split(" ")
    .map((word, i): [string, string] => [word, String(i + 2)]),
  ..."twenty thirty forty fifty sixty seventy eighty ninety"
    .split(" ")
    .map((word, i): [string, string] => [word, String(i * 10 + 20)]),
]);

const MONTHS = new Map(MONTH_NAMES.map((month) => [month.slice(0, 3), month])).set("Sept", "September");

// Scripts without spaces are read a character at a time. ASCII comes first because it is matched much faster.
export const WORD =
  /[a-zA-Z]{1,40}(?![\p{L}\p{M}])|\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:(?:st|nd|rd|th|s)\b)?|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}]{1,40}/gu;
const MAX_CACHED_TERMS = 100_000;
const termCache = new Map<string, string>();

export function splitWords(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** The form in which words are compared: a stem, or a number in plain digits. Empty for a function word. */
export function normalizeToken(word: string): string {
  let term = termCache.get(word);
  if (term === undefined) {
    // A plain map, emptied when full: this is the hottest look-up, and an LRU's bookkeeping would double its cost.
    if (termCache.size >= MAX_CACHED_TERMS) termCache.clear();
    term = computeTerm(word);
    // A copy, because a substring would keep its whole source text in memory.
    termCache.set(structuredClone(word), term);
  }
  return term;
}

function computeTerm(word: string): string {
  if (isNumericTerm(word))
    return word
      .replace(/[,a-z]/g, "")
      .replace(/^0+(?=\d)|(?<=\.\d{1,9}?)0+$/g, "")
      .replace(/\.0$/, "");
  const lower = (MONTHS.get(word) ?? word)
    .replace(/(?<=^[A-Z]{2,6})s$/, "")
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");
  if (FUNCTION_WORDS.has(lower)) return "";
  return NUMBER_WORDS.get(lower) ?? stem(lower.replace(/(?<=\w{3})is(?=e[ds]?$|ing$|ations?$)/, "iz"));
}

// One diagnosis reads the same claims, passages and question many times over.
const TEXT_CACHE_LIMITS = { texts: 256, length: 1000 };
const textCache = new Map<string, string[]>();

/** The terms of a text, in order. */
export function extractTerms(text: string): string[] {
  if (text.length > TEXT_CACHE_LIMITS.length) return computeTerms(text);
  let terms = textCache.get(text);
  if (!terms) {
    if (textCache.size >= TEXT_CACHE_LIMITS.texts) textCache.clear();
    textCache.set(text, (terms = computeTerms(text)));
  }
  return terms.slice();
}

function computeTerms(text: string): string[] {
  const terms: string[] = [];
  for (const word of splitWords(text)) {
    const term = normalizeToken(word);
    if (term) terms.push(term);
  }
  return terms;
}

export function isNumericTerm(term: string): boolean {
  const code = term.charCodeAt(0);
  return code >= 48 && code <= 57;
}
