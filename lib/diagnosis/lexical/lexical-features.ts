import type { Answer } from "@/lib/assembly/answer";
import { getPassageTitle } from "@/lib/assembly/passage-title";
import { isTermInAny, type TermIndex, getTermIndex, buildTermIndex } from "@/lib/diagnosis/text/term-index";
import { isNonEnglish } from "@/lib/diagnosis/text/language";
import { findNearestPassage, getTermWeight } from "@/lib/diagnosis/text/nearest-passage";
import { extractTerms } from "@/lib/diagnosis/text/terms";
import { toLogit } from "@/lib/shared/stats/logistic";
import { NUMBERED_CITATION } from "../citations";
import type { SpanPrediction } from "../diagnoser";
import { blankNamedCitations } from "../named-citations";
import { listSources } from "../sources";
import { type AnswerSpan, getDiagnosedText } from "../split-answer";
import { classifySpans, type SpanType } from "./classify-spans";
import { listQuestionTerms } from "./question-terms";
import { compareWords, type WordComparison } from "./word-features";

export interface LexicalSpan extends AnswerSpan {
  type: SpanType;
  /** Null unless the span is one of the first `MAX_CLAIMS` claims. */
  comparison: WordComparison | null;
}

export interface LexicalFeatures {
  text: string;
  spans: LexicalSpan[];
  /** The inputs of the relevance classifier, for each source. */
  sourceFeatures: number[][];
  /** The share of the question's terms that no source has. */
  absentShare: number;
  /** Whether the answer and its sources are all English. Otherwise a missing word is not evidence. */
  isComparable: () => boolean;
}

/** The cost is proportional to claims times sources, so this limit keeps it linear in the input size. */
export const MAX_CLAIMS = 300;

/** Whether one passage of the prompt or the conversation has nearly all of a claim. */
function isRepeated(claim: string, background: TermIndex[], { nearest, hasNovelSpecifics }: WordComparison): boolean {
  if (hasNovelSpecifics || (nearest?.coverage ?? 0) >= 0.5) return false;
  return (findNearestPassage(extractTerms(claim), background)?.coverage ?? 0) >= 0.75;
}

export function extractLexicalFeatures(answer: Answer, spanWeights?: ArrayLike<number>): LexicalFeatures {
  const toSpaces = (match: string): string => " ".repeat(match.length);
  const text = blankNamedCitations(getDiagnosedText(answer), answer.chunks);
  const sources = listSources(answer);
  const indexes = sources.map((source) => getTermIndex(source.text));
  const titles = sources.map(({ chunk }) =>
    getTermIndex((chunk !== null && getPassageTitle(answer.chunks[chunk]!)) || ""),
  );
  const conversation = [answer.instructions ?? "", ...answer.history.slice(-20).map((turn) => turn.text)].map(
    getTermIndex,
  );
  const background = [buildTermIndex(answer.question ?? ""), ...conversation, ...titles];

  let claimCount = 0;
  const spans = classifySpans(text, spanWeights).map((span, index): LexicalSpan => {
    if (span.type !== "claim" || ++claimCount > MAX_CLAIMS) return { ...span, comparison: null };
    const claim = text
      .slice(span.start, span.end)
      .replace(NUMBERED_CITATION, toSpaces)
      .replace(/^```\w*/, toSpaces);
    const comparison = compareWords(claim, indexes, background);
    // A later field that shares no term with a source, such as "confidence", usually describes the reply itself.
    const isReplyMetadata = span.kind === "field" && index > 0 && !comparison.nearest;
    return isReplyMetadata || isRepeated(claim, conversation, comparison)
      ? { ...span, type: "no_claim", comparison: null }
      : { ...span, comparison };
  });

  const terms = listQuestionTerms(answer);
  const totalWeight = terms.reduce((sum, term) => sum + getTermWeight(term), 0) || 1;
  const computeShare = (texts: TermIndex[]): number =>
    terms.reduce((sum, term) => sum + (isTermInAny(texts, term) ? getTermWeight(term) : 0), 0) / totalWeight;
  const shares = indexes.map((index, source) => computeShare([index, titles[source]!]));
  const maxShare = shares.reduce((a, b) => Math.max(a, b), 0);
  const isUsed = (source: number): boolean =>
    spans.some(({ comparison }) => comparison?.nearest?.source === source && comparison.nearest.coverage >= 0.5);
  return {
    text,
    spans,
    sourceFeatures: shares.map((share, source) => [
      share,
      maxShare - share,
      Number(share === 0),
      Number(isUsed(source)),
      Number(isUsed(source) && share === 0),
    ]),
    absentShare: terms.length > 0 ? 1 - computeShare([...indexes, ...titles]) : 0,
    isComparable: () => !isNonEnglish(text) && !indexes.some((index) => (index.isForeign ??= isNonEnglish(index.text))),
  };
}

/** The inputs of the cause classifier. */
export function buildCauseFeatures(
  { spans: lexicalSpans, sourceFeatures, absentShare }: LexicalFeatures,
  spans: SpanPrediction[],
): number[] {
  const hasLabel = (label: SpanPrediction["label"]): number => Number(spans.some((span) => span.label === label));
  const risks = spans.flatMap(({ label, risk }) =>
    ["supported", "unsupported", "contradicted"].includes(label) ? risk : [],
  );
  const maxRisk = Math.max(0, ...risks);
  const questionShare = sourceFeatures.reduce((maximum, [share]) => Math.max(maximum, share!), 0);
  const hasRefusal = hasLabel("refusal");
  const comparisons = lexicalSpans.flatMap(({ comparison }, index) =>
    ["unsupported", "contradicted"].includes(spans[index]!.label) ? comparison! : [],
  );
  const inventedCoverages = comparisons.flatMap(({ hasInventedNumber, nearest }) =>
    hasInventedNumber ? (nearest?.coverage ?? 0) : [],
  );
  return [
    maxRisk,
    Math.max(0, toLogit(maxRisk)),
    risks[0] ?? 0,
    risks.length > 0 ? Math.min(...risks) : 0,
    Math.log1p(risks.length),
    hasLabel("supported"),
    hasRefusal,
    hasLabel("declined"),
    questionShare,
    absentShare,
    hasRefusal * questionShare,
    hasRefusal * hasLabel("supported"),
    Number(sourceFeatures.length === 0),
    Number(inventedCoverages.length > 0),
    Math.max(0, ...inventedCoverages),
    Number(comparisons.some(({ hasChangedNumber }) => hasChangedNumber)),
    hasLabel("contradicted"),
    Number(comparisons.some(({ hasNovelSpecifics }) => hasNovelSpecifics)),
    Number(risks[0]! < 0.15) * maxRisk,
    hasRefusal * Number(questionShare === 1),
    maxRisk * questionShare,
  ];
}
