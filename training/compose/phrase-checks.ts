// Rules that demand a closing phrase or a source's title, and the edits that supply one.
import { getPassageTitle } from "@/lib/assembly/passage-title";
import type { FormatCheck, FormatEdit } from "./format-checks";

const PHRASES = [
  "Terms and conditions apply.",
  "This is general information, not advice.",
  "Details may change without notice.",
  "Please check your own agreement.",
  "Your account shows what applies to you.",
  "Thank you for getting in touch.",
  "This reply was generated automatically.",
  "Figures are indicative only.",
  "Always confirm with our team before you act.",
  "We are here if you need us.",
  "Subject to availability.",
  "See the website for the latest information.",
  "Individual circumstances vary.",
  "Correct at the time of writing.",
  "Have a good day.",
  "Exceptions may apply.",
];
const SOURCE_LINE = /\n(?:Sources?|See|From|Reference): .*$/g;
const SOURCE_LABELS = ["Source", "Source", "Sources", "See", "From", "Reference"];

/** `condition` matches an answer to which the rule applies, and `unclear` one to which it may. */
function requirePhrase(condition: RegExp, unclear: RegExp): FormatCheck {
  return ({ answer, random }) => {
    const isApplicable = condition.test(answer);
    const presentPhrase = PHRASES.find((phrase) => answer.endsWith(phrase));
    const phrase = presentPhrase && random.hasChance(0.8) ? presentPhrase : random.pickOne(PHRASES);
    return !isApplicable && unclear.test(answer)
      ? null
      : { isViolated: isApplicable && phrase !== presentPhrase, values: { phrase } };
  };
}

export const PHRASE_CHECKS: Record<string, FormatCheck> = {
  closing_phrase: requirePhrase(/^/, /^/),
  price_phrase: requirePhrase(/[$£€] ?\d|\d ?(?:€|euros|dollars)/, /\d|\b(?:free|cost|fee|price|charge)/i),
  duration_phrase: requirePhrase(
    /\d (?:\w+ )?(?:day|week|month)s\b/,
    /\d|day|week|month|year|hour|minute|[^\0-\u024f\p{P}\p{S}]/iu,
  ),
  source_line({ answer, claimCount, titles }) {
    if (answer.search(SOURCE_LINE) >= 0 || claimCount === 0) return { isViolated: false };
    const mayCite =
      /[[(/]|source|according/i.test(answer) ||
      titles.some((title) => answer.toLowerCase().includes(title.toLowerCase().slice(0, 12)));
    return mayCite || titles.length === 0 ? null : { isViolated: true };
  },
  no_source_line({ answer }) {
    const isViolated = answer.search(SOURCE_LINE) >= 0;
    return !isViolated && /[[(:/]|according/i.test(answer) ? null : { isViolated, pattern: SOURCE_LINE };
  },
};

/** Each leaves the answer as it is in some rows, where the rule is then violated. */
export const PHRASE_EDITS: FormatEdit[] = [
  ...["closing_phrase", "price_phrase", "price_phrase", "duration_phrase"].map((check): FormatEdit => ({
    checks: [check],
    edit: (segments, random) =>
      random.hasChance(0.5)
        ? segments
        : [...segments, { tag: "n", text: random.pickOne([" ", "\n\n"]) + random.pickOne(PHRASES) }],
  })),
  ...[["source_line"], ["source_line", "no_source_line"]].map((checks): FormatEdit => ({
    checks,
    edit(segments, random, chunks) {
      const chunk = chunks.find(({ id }) => segments.some(({ tag }) => tag.replace("x", "d") === id));
      const title = chunk && getPassageTitle(chunk);
      if (!title || random.hasChance(0.3)) return segments;
      return [
        ...segments,
        { tag: "n", text: `${random.pickOne(["\n", "\n\n"])}${random.pickOne(SOURCE_LABELS)}: ${title}` },
      ];
    },
  })),
];
