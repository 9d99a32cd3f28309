import { splitSentences } from "@/lib/diagnosis/text/sentences";
import type { Range } from "@/lib/shared/text/range";
import { decodeUnicodeEscapes, UNICODE_ESCAPE } from "@/lib/shared/text/unicode-escapes";

/** A link's target, an HTML tag or entity, or an escaped line break. Models omit these from a quote. */
const MARKUP = /\]\([^\s)]{1,300}\)|<\/?[a-z]{1,10}\/?>|&(?:nbsp|amp|quot|apos|lt|gt|#39);|\\[nrt]/;
/** Markup, an escape, a number, or one letter with its marks. Scripts without spaces have no words to match. */
const TOKEN = new RegExp(String.raw`${MARKUP.source}|${UNICODE_ESCAPE.source}|\p{N}+|\p{L}\p{M}*`, "gu");
const ELLIPSIS = /\.{3}|…/;
/** A shorter quote occurs in almost any text. Two Chinese characters are enough, and so are two digits. */
const MIN_QUOTE_BYTES = 4;
/** A sentence longer than this, such as a line of JSON, is not highlighted whole. */
const MAX_EXPANSION_LENGTH = 400;

/** The delimiters keep "6" from matching in "60", and "15" from matching "1.5". */
function normalizeToken(rawToken: string): string {
  const token = decodeUnicodeEscapes(rawToken);
  if (!/^[\p{L}\p{N}\p{M}]/u.test(token)) return "";
  const normalized = token.normalize("NFKD").toLowerCase();
  return /\p{N}/u.test(token) ? `<${normalized}>` : normalized;
}

/**
 * Returns a function that finds a quote in `text`. Only letters and numbers are compared, because models alter case and
 * punctuation.
 */
export function createQuoteFinder(text: string): (quote: string) => Range | null {
  let normalizedText = "";
  const tokenRanges: Range[] = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const range = { start: index, end: index + token.length };
    normalizedText += normalizeToken(token);
    while (tokenRanges.length < normalizedText.length) tokenRanges.push(range);
  }
  return (quote) => {
    const segments = quote
      .split(ELLIPSIS)
      .flatMap((segment) => segment.match(TOKEN)?.map(normalizeToken).join("") || []);
    if (segments.every((segment) => Buffer.byteLength(segment) < MIN_QUOTE_BYTES)) return null;
    const start = normalizedText.indexOf(segments[0]!);
    let end = Math.max(0, start);
    for (const segment of segments) {
      const index = normalizedText.indexOf(segment, end);
      if (index < 0) return null;
      end = index + segment.length;
    }
    return { start: tokenRanges[start]!.start, end: tokenRanges[end - 1]!.end };
  };
}

/** Expands `range` to whole sentences of `text`, so that the model need only quote a few words. */
export function expandToSentences(text: string, range: Range): Range {
  const sentences = splitSentences(text).filter(({ start, end }) => start < range.end && range.start < end);
  const { start } = sentences[0] ?? range;
  const { end } = sentences.at(-1) ?? range;
  return end - start > MAX_EXPANSION_LENGTH ? range : { start, end };
}
