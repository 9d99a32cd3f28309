// Rules that no application's author wrote, each with a known verdict on the answer.
import { detectLanguageCode } from "@/lib/diagnosis/text/language";
import { FORMAT_CHECKS, type FormatContext } from "./format-checks";
import type { Segment } from "./parse-application";
import { PHRASE_CHECKS } from "./phrase-checks";
import type { Random } from "./random";
import type { Corpus, RuleCard } from "./read-corpus";

export interface GeneratedRule {
  text: string;
  isViolated: boolean;
  /** Matches the text of the answer that violates the rule. */
  pattern?: RegExp;
}

export interface AppliedCard {
  rule: GeneratedRule;
  segments: Segment[];
  /** A sentence to add to the user's message, or an empty string. */
  userSentence: string;
  hasViolatingSentence: boolean;
}

export const CHECKS = { ...FORMAT_CHECKS, ...PHRASE_CHECKS };

/** The tag of a card's sentence. Without its rule, such a sentence may or may not be a claim. */
export const CARD_TAG = "c";

function insertSentence(
  segments: Segment[],
  sentence: string,
  position: RuleCard["position"],
  random: Random,
): Segment[] {
  const boundaries = segments.flatMap(({ text }, index) => (/[.!?。]\s+$/.test(text) ? index + 1 : []));
  const index = {
    start: 0,
    end: segments.length,
    any: random.pickOne([0, ...boundaries, segments.length, segments.length]),
  }[position];
  const separator = position === "any" ? " " : random.pickOne([" ", " ", "\n\n"]);
  return segments.toSpliced(index, 0, {
    tag: CARD_TAG,
    text: index === segments.length ? separator + sentence : sentence + separator,
  });
}

/** Removes the opening and closing courtesies, which could satisfy a card's rule by chance. */
function trimCourtesies(segments: Segment[]): Segment[] {
  const isContent = ({ tag }: Segment): boolean => tag !== "n";
  const trimmed = segments.slice(
    Math.max(0, segments.findIndex(isContent)),
    segments.findLastIndex(isContent) + 1 || undefined,
  );
  return trimmed.with(-1, { ...trimmed.at(-1)!, text: trimmed.at(-1)!.text.trimEnd() });
}

/** Edits the answer and the question so that the card's rule is violated, or so that it is narrowly obeyed. */
export function applyCard(card: RuleCard, original: Segment[], isViolated: boolean, random: Random): AppliedCard {
  const isConditional = card.triggers.length > 0;
  const isExempt = isConditional && !isViolated && random.hasChance(0.45);
  const userSentence = (isExempt ? random.pickOne([...card.nonTriggers, ""]) : random.pickOne(card.triggers)) ?? "";
  const isNonCompliant = isViolated || isExempt;
  const isOmitted = isNonCompliant && card.kind === "require" && random.hasChance(0.65);
  const sentence = random.pickOne(isNonCompliant ? card.violating : card.compliant);
  const segments = card.kind === "require" ? trimCourtesies(original) : original;
  const pattern = card.kind === "forbid" ? new RegExp(RegExp.escape(sentence), "g") : undefined;
  return {
    rule: { text: random.pickOne(card.wordings), isViolated, pattern },
    segments: isOmitted ? segments : insertSentence(segments, sentence, card.position, random),
    userSentence,
    hasViolatingSentence: isNonCompliant && !isOmitted,
  };
}

/** Returns the rule of a card that an ordinary answer obeys: a prohibition, or a condition that is not triggered. */
export function pickObeyedCard(cards: RuleCard[], random: Random): GeneratedRule | null {
  const card: RuleCard | undefined = random.pickOne(cards);
  return card && (card.kind === "forbid" || card.triggers.length > 0)
    ? { text: random.pickOne(card.wordings), isViolated: false }
    : null;
}

/** Tries the checks in `names` at random until one has the verdict `isViolated`. */
export function pickFormatRule(
  corpus: Corpus,
  names: string[],
  isViolated: boolean,
  context: Omit<FormatContext, "wordingLanguage"> & { prompt: string },
): GeneratedRule | null {
  const { random } = context;
  const promptLanguage = detectLanguageCode(context.prompt) ?? "en";
  for (let attempt = 0; attempt < 3; attempt++) {
    const name = random.pickOne(names);
    const wordingLanguage = random.hasChance(0.7) ? promptLanguage : "en";
    const wording = random.pickOne(corpus.wordings.get(name)!.filter(({ language }) => language === wordingLanguage));
    const result = wording && CHECKS[name]!({ ...context, wordingLanguage });
    if (result?.isViolated !== isViolated) continue;
    const text = wording.text.replace(/\{(n|word|other|language|phrase)\}/g, (_, key: string) =>
      String(result.values?.[key]),
    );
    return { text, isViolated, pattern: result.pattern };
  }
  return null;
}
