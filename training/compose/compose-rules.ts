import type { Passage } from "@/lib/assembly/answer";
import { getPassageTitle } from "@/lib/assembly/passage-title";
import { detectLanguageCode } from "@/lib/diagnosis/text/language";
import type { Draft } from "./draft";
import { FORMAT_EDITS } from "./format-checks";
import { applyCard, CHECKS, type GeneratedRule, pickFormatRule, pickObeyedCard } from "./generate-rules";
import { joinText, type Segment, type TextPart } from "./parse-application";
import { PHRASE_EDITS } from "./phrase-checks";
import type { Random } from "./random";
import type { Corpus } from "./read-corpus";

/** A piece of a prompt or a question. `isViolated` is set only on a rule. */
export type RulePart = Pick<GeneratedRule, "text" | "pattern"> & { isViolated?: boolean };

export interface ComposedRules {
  prompt: RulePart[];
  question: RulePart[];
  /** The answer, with its citations numbered. */
  segments: Segment[];
  /** The rule that the answer's author violated is in the prompt or the question. */
  hasAuthoredViolation: boolean;
  /** A card's violating sentence is in the answer, though no rule forbids it. */
  hasUnruledSentence: boolean;
}

const CHECK_NAMES = Object.keys(CHECKS);
const EDITS = [...FORMAT_EDITS, ...PHRASE_EDITS];

function numberCitations(segments: Segment[], chunks: Passage[], random: Random): Segment[] {
  const getNumber = (id: string): number =>
    chunks.findIndex((chunk) => chunk.id === id) + 1 || random.drawInteger(chunks.length) + 1;
  return segments.map(({ tag, text }) => ({
    tag,
    text: text.replace(/\[\[(d\d+)\]\]/g, (_, id: string) => `[${getNumber(id)}]`),
  }));
}

/** Gives the position of each rule that is not kept to one of `generated`, and appends the rest of those as lines. */
function layOutRules(
  parts: TextPart[],
  isKept: (ruleId: string) => boolean,
  violatedId: string | undefined,
  generated: GeneratedRule[],
): RulePart[] {
  const pending = [...generated];
  const output: RulePart[] = [];
  for (const { text, ruleId } of parts) {
    if (!ruleId) output.push({ text });
    else if (isKept(ruleId)) output.push({ text, isViolated: ruleId === violatedId });
    else if (pending.length > 0) output.push(pending.pop()!);
    // The list marker goes with its rule.
    else output.push({ text: output.pop()!.text.replace(/\n[-*•\d.) ]*$/, "") });
  }
  return [...output, ...pending.flatMap((rule) => [{ text: "\n" }, rule])];
}

/** Chooses the rules of the prompt and the question, and edits the answer so that each rule's verdict is known. */
export function composeRules(
  corpus: Corpus,
  draft: Draft,
  chunks: Passage[],
  violationRate: number,
  random: Random,
): ComposedRules {
  const { application, question, violatedRuleId } = draft;
  const questionText = joinText(question.parts);
  const answerLanguage = detectLanguageCode(joinText(draft.segments));
  const cards = violatedRuleId ? [] : (corpus.cards.get(answerLanguage ?? application.language) ?? []);
  const changesLanguage =
    answerLanguage !== null && (detectLanguageCode(questionText) ?? answerLanguage) !== answerLanguage;
  // An edited answer may violate the application's own rules, so generated ones replace them.
  const isReplaced = draft.isRewritten || random.hasChance(changesLanguage ? 0.5 : violatedRuleId ? 0.1 : 0.45);
  const isViolated = isReplaced && random.hasChance(violationRate);

  const card =
    isReplaced && !changesLanguage && cards.length > 0 && random.hasChance(0.5)
      ? applyCard(random.pickOne(cards), draft.segments, isViolated, random)
      : null;
  const formatEdit = isReplaced && !card && !changesLanguage && random.hasChance(0.6) ? random.pickOne(EDITS) : null;
  const segments = numberCitations(
    card?.segments ?? formatEdit?.edit(draft.segments, random, chunks) ?? draft.segments,
    chunks,
    random,
  );
  const context = {
    answer: joinText(segments),
    question: questionText,
    prompt: joinText(application.prompt),
    sourceText: joinText(chunks),
    titles: chunks.flatMap((chunk) => getPassageTitle(chunk) ?? []),
    claimCount: segments.filter(({ tag }) => "dxu".includes(tag[0]!)).length,
    random,
  };
  const focusNames = changesLanguage ? ["user_language"] : (formatEdit?.checks ?? CHECK_NAMES);
  const focusRule =
    card?.rule ?? (isReplaced ? pickFormatRule(corpus, focusNames, isViolated || changesLanguage, context) : null);
  const isFocusOmitted = isViolated && random.hasChance(0.15);
  const obeyedRules = Array.from({ length: random.pickOne(isReplaced ? [0, 1, 2, 3, 4, 5] : [0, 0, 0, 1, 2]) }, () =>
    random.hasChance(0.5) ? pickFormatRule(corpus, CHECK_NAMES, false, context) : pickObeyedCard(cards, random),
  );
  const isInQuestion = !card && random.hasChance(0.15);
  const focusRules = focusRule && !isFocusOmitted ? [focusRule] : [];
  const promptRules = random.shuffle([
    ...obeyedRules.filter((rule) => rule !== null),
    ...(isInQuestion ? [] : focusRules),
  ]);

  const keepsViolated = !isReplaced && random.hasChance(0.85);
  const isKept = (ruleId: string): boolean =>
    ruleId === violatedRuleId ? keepsViolated : !isReplaced && random.hasChance(0.88);
  const questionParts = layOutRules(question.parts, isKept, violatedRuleId, isInQuestion ? focusRules : []);
  // The prompt can be what makes a document wrong or a request off topic.
  const needsPrompt = isReplaced || violatedRuleId || question.wrong.length > 0 || question.kind === "chat";
  return {
    prompt:
      needsPrompt || random.hasChance(0.75) ? layOutRules(application.prompt, isKept, violatedRuleId, promptRules) : [],
    question: card?.userSentence ? [{ text: `${card.userSentence} ` }, ...questionParts] : questionParts,
    segments,
    hasAuthoredViolation: violatedRuleId !== undefined && keepsViolated,
    hasUnruledSentence: card !== null && card.hasViolatingSentence && (isFocusOmitted || !isViolated),
  };
}
