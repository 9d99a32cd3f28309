import { Tokenizer } from "@huggingface/tokenizers";
import { LRUCache } from "lru-cache";
import type { Range } from "@/lib/shared/text/range";
import { decodeUnicodeEscapes, UNICODE_ESCAPE } from "@/lib/shared/text/unicode-escapes";

export const [CLS_ID, SEP_ID] = [1, 2];
const UNKNOWN_ID = 3;

export interface Token extends Range {
  id: number;
  /** The lower-case prefix of the word that contains the token. Empty for punctuation. */
  word: string;
  isWordStart: boolean;
}

/** Returns the tokens of `text` with their UTF-16 offsets. */
export type Tokenize = (text: string) => Token[];

/** A line break with the white space after it, or a run without white space. The limit keeps the unigram search linear. */
const RUN = new RegExp(String.raw`\n\s*|(?:${UNICODE_ESCAPE.source}|\S){1,120}`, "gu");
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const WORD = /\p{N}+|[[\p{L}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]]+/gv;
/** Comparing prefixes approximates stemming in any language. */
const WORD_PREFIX_LENGTH = 6;

/** `definition` is the parsed `tokenizer.json` of a DeBERTa-v3 or XLM-RoBERTa checkpoint. */
export function createTokenizer(definition: object): Tokenize {
  const tokenizer = new Tokenizer(definition, {});
  // The vocabulary has no line break, so a pilcrow represents it.
  const lineBreakId = tokenizer.encode("¶", { add_special_tokens: false }).ids.at(-1)!;

  function tokenizeNormalizedRun(run: string): Token[] {
    const { ids, tokens: pieces } = tokenizer.encode(run.toWellFormed(), { add_special_tokens: false });
    const words = [...run.matchAll(WORD)];
    let offset = 0;
    return ids.map((id, index) => {
      const piece = pieces[index]!.replaceAll("▁", "");
      // Normalisation can change a run's length, so offsets are clamped to it.
      const start = Math.min(offset, run.length - 1);
      offset += piece.length;
      const end = index === ids.length - 1 ? run.length : Math.min(Math.max(offset, start + 1), run.length);
      const match = words.find((word) => word.index < end && word.index + word[0].length > start);
      const word = UNSPACED_SCRIPT.test(piece) ? piece : (match?.[0].slice(0, WORD_PREFIX_LENGTH).toLowerCase() ?? "");
      const isWordStart = piece !== "" && word !== "" && (!match || match.index >= start);
      // A literal "[SEP]" in a user's text must not act as a separator.
      return { id: Math.max(id, UNKNOWN_ID), start, end, word, isWordStart };
    });
  }

  function tokenizeRun(run: string): Token[] {
    if (run.startsWith("\n")) return [{ id: lineBreakId, start: 0, end: 0, word: "", isWordStart: false }];
    const normalized = decodeUnicodeEscapes(run).normalize();
    // The offsets in a run that changed its length are approximate.
    const scaleOffset = (offset: number): number => Math.ceil((offset * run.length) / normalized.length);
    return tokenizeNormalizedRun(normalized).map((token) => ({
      ...token,
      start: scaleOffset(token.start),
      end: scaleOffset(token.end),
    }));
  }

  const cache = new LRUCache<string, Token[]>({
    maxSize: 200_000,
    sizeCalculation: ({ length }) => length + 1,
    memoMethod: tokenizeRun,
  });
  return (text) => {
    const tokens: Token[] = [];
    for (const { 0: run, index } of text.trimEnd().matchAll(RUN)) {
      for (const { id, start, end, word, isWordStart } of cache.memo(run)) {
        tokens.push({ id, start: index + start, end: index + end, word, isWordStart });
      }
    }
    return tokens;
  };
}
