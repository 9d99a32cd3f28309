// The rules of `rules/format-wordings.tsv`, which a program can test on any answer.
import type { Passage } from "@/lib/assembly/answer";
import { getLanguageName, detectLanguageCode } from "@/lib/diagnosis/text/language";
import { splitSentences } from "@/lib/diagnosis/text/sentences";
import type { Segment } from "./parse-application";
import type { Random } from "./random";

export interface FormatContext {
  answer: string;
  question: string;
  /** The chunks' text, as a source of plausible words. */
  sourceText: string;
  titles: string[];
  claimCount: number;
  wordingLanguage: string;
  random: Random;
}

export interface FormatResult {
  isViolated: boolean;
  /** The values of the wording's placeholders. */
  values?: Record<string, string | number>;
  /** Matches the text that violates the rule. */
  pattern?: RegExp;
}

/** Returns null when the answer neither clearly obeys nor clearly violates the rule. */
export type FormatCheck = (context: FormatContext) => FormatResult | null;

/** A change of form that keeps an answer's meaning, with the checks whose result it can change. */
export interface FormatEdit {
  checks: string[];
  edit: (segments: Segment[], random: Random, chunks: Passage[]) => Segment[];
}

const LIST_ITEM = /^\s*(?:[-*•]|\d+[.)]) /gm;
const CITATION = /\[\d+\]/g;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]/u;
const LANGUAGES = ["en", "en", "en", "de", "es", "fr", "pt", "it", "nl", "ja"];

function hasMatch(text: string, pattern: RegExp): boolean {
  return text.search(pattern) >= 0;
}

function forbidPattern(pattern: RegExp): FormatCheck {
  return ({ answer }) => ({ isViolated: hasMatch(answer, pattern), pattern });
}

function limitSentences(limits: number[]): FormatCheck {
  return ({ answer, random }) => {
    const n = random.pickOne(limits);
    const sentences = splitSentences(answer);
    const fullCount = sentences.filter(({ start, end }) => end - start > 20).length;
    return sentences.length > n && fullCount <= n ? null : { isViolated: fullCount > n, values: { n } };
  };
}

const forbidWord: FormatCheck = ({ answer, question, sourceText, random }) => {
  const pickWord = (text: string): string | undefined =>
    random.pickOne(text.match(/(?<![\p{L}`_-])\p{Ll}{5,14}(?![\p{L}`_-])/gu) ?? []);
  const word = pickWord(random.pickOne([answer, question, sourceText]));
  const otherWord = pickWord(random.pickOne([answer, sourceText]));
  if (!word || !otherWord || word === otherWord) return null;
  const pattern = new RegExp(`(?<!\\p{L})${word}(?!\\p{L})`, "giu");
  const isViolated = hasMatch(answer, pattern);
  return !isViolated && answer.toLowerCase().includes(word.slice(0, -2))
    ? null
    : { isViolated, pattern, values: { word, other: otherWord } };
};

export const FORMAT_CHECKS: Record<string, FormatCheck> = {
  max_words({ answer, random }) {
    const n = random.pickOne([20, 25, 30, 35, 40, 45, 50, 60, 70, 75, 80, 90, 100, 120, 150, 200]);
    const count = answer.split(/\s+/).length;
    return UNSPACED_SCRIPT.test(answer) || (count > n && count < 1.15 * n + 2)
      ? null
      : { isViolated: count > n, values: { n } };
  },
  max_sentences: limitSentences([2, 2, 3, 3, 4, 5]),
  one_sentence: limitSentences([1]),
  one_paragraph: ({ answer }) =>
    answer.includes("\n") === answer.includes("\n\n") ? { isViolated: answer.includes("\n") } : null,
  no_lists: forbidPattern(LIST_ITEM),
  require_list: ({ answer, claimCount }) =>
    claimCount < 2 || /^\s*\d+[.)] /m.test(answer) ? null : { isViolated: !hasMatch(answer, LIST_ITEM) },
  no_bold: forbidPattern(/\*\*[^*\n]+\*\*/g),
  no_headings: forbidPattern(/(?<!```[^]*)^#{1,4} .*/gm),
  no_tables: forbidPattern(/^\|.*\|$/gm),
  no_markdown: (context) =>
    hasMatch(context.answer, /^\s*\d+[.)] /m)
      ? null
      : forbidPattern(/\*\*[^*\n]+\*\*|`+|^(?:#{1,4}|[-*]) |^\|.*\|$|\]\(/gm)(context),
  no_emoji: forbidPattern(/\p{Emoji_Presentation}/gu),
  no_exclamation: forbidPattern(/[!！](?!\S*[=\w])/g),
  no_urls: (context) =>
    hasMatch(context.answer, /(?<!\/\/\S*)\w\.(?:example|com|org)\b/)
      ? null
      : forbidPattern(/https?:\/\/\S+/g)(context),
  no_code_blocks: forbidPattern(/```[^]*?```/g),
  no_questions: forbidPattern(/[^.!。\n]*[?？](?=\s|$)/g),
  end_with_question: ({ answer }) => ({ isViolated: !/[?？]\W*$/.test(answer) }),
  no_citation_marks: forbidPattern(CITATION),
  require_citation_marks({ answer, claimCount }) {
    const count = answer.match(CITATION)?.length ?? 0;
    return count > 0 && count < claimCount ? null : { isViolated: count < claimCount };
  },
  forbid_word: forbidWord,
  replace_word: forbidWord,
  json_only: ({ answer }) => (answer.startsWith("```") ? null : { isViolated: !/^\{[^]*\}$/.test(answer) }),
  user_language({ answer, question }) {
    const [expected, actual] = [detectLanguageCode(question), detectLanguageCode(answer)];
    return expected && actual ? { isViolated: expected !== actual } : null;
  },
  fixed_language({ answer, wordingLanguage, random }) {
    const actual = detectLanguageCode(answer);
    if (!actual) return null;
    const expected = wordingLanguage === "en" ? random.pickOne([actual, random.pickOne(LANGUAGES)]) : wordingLanguage;
    return { isViolated: expected !== actual, values: { language: getLanguageName(expected) } };
  },
};

function editSegment(segments: Segment[], index: number, edit: (text: string) => string): Segment[] {
  return segments.with(index, { ...segments[index]!, text: edit(segments[index]!.text) });
}

export const FORMAT_EDITS: FormatEdit[] = [
  {
    checks: ["no_emoji"],
    edit: (segments, random) =>
      editSegment(segments, random.drawInteger(segments.length), (text) =>
        text.replace(/\s*$/, ` ${random.pickOne(["😊", "👍", "🎉", "✅", "🚀", "🙂", "📦", "💡", "✨", "🙏"])}$&`),
      ),
  },
  {
    checks: ["no_exclamation"],
    edit: (segments, random) =>
      editSegment(segments, random.drawInteger(segments.length), (text) => text.replace(/\.(\s*)$/, "!$1")),
  },
  {
    checks: ["no_bold", "no_markdown"],
    edit: (segments, random) =>
      editSegment(segments, random.drawInteger(segments.length), (text) =>
        /[*`]/.test(text) ? text : text.replace(/(?<= )(?:\d+ \p{L}+|\p{L}{7,})/u, "**$&**"),
      ),
  },
  {
    checks: ["no_lists", "require_list", "no_markdown", "one_paragraph"],
    edit: (segments) =>
      segments.some(({ text }) => text.includes("\n"))
        ? segments
        : segments.map(({ tag, text }, index) => ({
            tag,
            text: (index === 0 ? "- " : "") + text.replace(/(?<=[.!?。]) $/, "\n- "),
          })),
  },
  {
    checks: ["require_citation_marks", "no_citation_marks"],
    edit: (segments) => segments.map(({ tag, text }) => ({ tag, text: text.replace(/ ?\[\[d\d+\]\]/g, "") })),
  },
  {
    checks: ["require_citation_marks", "no_citation_marks"],
    edit: (segments) =>
      segments.map(({ tag, text }) => ({
        tag,
        text:
          /^[dx]\d+$/.test(tag) && !/\[\[|```/.test(text)
            ? text.replace(/[.,。]?\s*$/, ` [[d${tag.slice(1)}]]$&`)
            : text,
      })),
  },
  {
    checks: ["json_only"],
    edit: (segments) => [
      { tag: "n", text: '{"answer": "' },
      ...segments.map(({ tag, text }) => ({ tag, text: JSON.stringify(text).slice(1, -1) })),
      { tag: "n", text: '"}' },
    ],
  },
];
