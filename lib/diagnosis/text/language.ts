import loadDetector from "./load-detector.cjs";

const SAMPLE_LENGTH = 600;
const MIN_LETTERS = 16;
// Only words that are common in no other language.
const ENGLISH_WORD =
  /\b(?:the|and|you|your|with|that|this|from|what|how|does|can|are|have|which|it|be|of|not|if|they|their|must|when|there|would|should|about|been|our|than|its|any|who|why|where|were|many)\b/gi;
/** Matches once in each word that has a letter outside the English alphabet. */
const NON_ENGLISH_LETTER = /[^\P{L}a-zA-Z][\p{L}\p{M}]*/gu;
// The commonest words of the languages that can be written without such a letter.
const NON_ENGLISH_WORD =
  /\b(?:de|la|el|que|los|las|del|por|para|con|una?|mi|en|es|y|les?|des|du|et|est|une|je|pour|pas|mon|ma|sont|der|die|das|den|und|ich|ist|nicht|wie|sie|ein\w?|mit|von|kann|zu|im(?! (?:in|on|an?|at|not|so|\w+ing)\b)|nur|ohne|gibt|wir|bitte|auf|dem|sich|oder|werden|wird|il|di|che|sono|della|nel|het|een|van|ik|hoe|niet|voor|te|zijn|geen|wordt|da|um|uma|com|meu|nao|yang|dan|ke|apa|saya|tidak|untuk|dengan|dari|ini|ang|ng|sa|och|att|jag|hur|og|jeg|det|er|ja|ei|az|nie|jak|na|se|za|si|ve|bir|ne)\b(?![-.'’]\w)/gi;
/** Many consecutive short lines, such as a page's language selector. */
const MENU = /(?:^.{0,30}\r?\n){6,}/gm;
const NON_PROSE = /```[^`]*(?:```|$)|`[^`\n]*`|\S{0,40}[/_@]\S*/g;
const DETECTABLE_CODES =
  "am ar az be bg bn ca cs da de el en es et eu fa fi fr gu he hi hr hu hy is it ja ka kn ko ku lo lt lv ml mr ms nl no or pa pl pt ro ru sk sl sq sr sv ta te th tl tr uk ur vi yo zh";
const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });
/** Non-English prose has a marker in at least this fraction of its words. A few loanwords stay below it. */
const MIN_NON_ENGLISH_FRACTION = 0.06;

const countMatches = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
const countNonEnglishMarkers = (text: string): number =>
  countMatches(text, NON_ENGLISH_LETTER) + countMatches(text, NON_ENGLISH_WORD);
const removeNonProse = (text: string): string => (/[`/_@]/.test(text) ? text.replace(NON_PROSE, " ") : text);

/** Classifies `sample` by common words and letters alone. Null if it has too little prose. */
function classifyEnglish(sample: string): "en" | "other" | null {
  let englishCount = 0;
  for (ENGLISH_WORD.lastIndex = 0; ENGLISH_WORD.test(sample);)
    if (++englishCount * 70 >= sample.length + 30) return "en";
  const markerCount = countNonEnglishMarkers(sample);
  if (markerCount <= englishCount) return englishCount > markerCount ? "en" : null;
  // Names and code are removed, because they have non-English markers in any language.
  const words = removeNonProse(sample)
    .replace(MENU, "")
    .replace(/(?<=\P{L})(?:(?:d[aeiu]|del|der|van|von|la) )*\p{Lu}\p{L}*/gu, "");
  const remainingMarkerCount = countNonEnglishMarkers(words);
  if (remainingMarkerCount < 3 && Buffer.byteLength(words.replace(/\P{L}/gu, "")) < MIN_LETTERS) return null;
  return remainingMarkerCount > 3 * englishCount &&
    remainingMarkerCount >= MIN_NON_ENGLISH_FRACTION * countMatches(sample, /\S+/g)
    ? "other"
    : null;
}

export function isNonEnglish(text: string): boolean {
  return classifyEnglish(text.slice(0, SAMPLE_LENGTH)) === "other";
}

/** The ISO 639-1 code of a text's language, or null when it has too little prose to tell. */
export function detectLanguageCode(text: string): string | null {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const classification = classifyEnglish(sample);
  if (classification !== "other") return classification;
  const result = loadDetector().detect(removeNonProse(sample));
  const scores = result.getScores();
  if (!result.language || !result.isReliable()) return null;
  return result.language === "en" || (scores.en ?? 0) < 0.85 * scores[result.language]! ? result.language : null;
}

export function getLanguageName(code: string): string {
  return LANGUAGE_NAMES.of(code) ?? code;
}

/** The code for a language's English name, among those that can be detected. */
export const LANGUAGE_CODES: ReadonlyMap<string, string> = new Map(
  DETECTABLE_CODES.split(" ").map((code) => [getLanguageName(code).toLowerCase(), code]),
);
