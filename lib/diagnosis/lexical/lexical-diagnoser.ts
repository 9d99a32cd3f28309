import type { Answer } from "@/lib/assembly/answer";
import { classifyFeatures, type LinearClassifier } from "@/lib/shared/stats/logistic";
import { type Diagnoser, type Prediction, type SpanPrediction, toCauseProbabilities } from "../diagnoser";
import classifiers from "./classifiers.json";
import {
  buildCauseFeatures,
  extractLexicalFeatures,
  type LexicalFeatures,
  type LexicalSpan,
  MAX_CLAIMS,
} from "./lexical-features";

/** Below this risk a claim is `supported`, if it has no novel number or name. */
const MAX_SUPPORTED_RISK = 0.3;
/** The risk of a claim that repeats a passage with another number, which a linear model underrates. */
const MISQUOTED_RISK = 0.9;
/** Chosen on the development rows, for a false positive rate of about 5%. */
const FAILURE_THRESHOLDS = { misquoted: 0.2, other: 0.52 };

function predictSpan(
  { start, end, type, kind, comparison }: LexicalSpan,
  features: LexicalFeatures,
  classifier: LinearClassifier,
): SpanPrediction {
  const range = { start, end };
  const isCode = kind === "code";
  if (type !== "claim") return { range, label: type, risk: 0, evidence: null };
  if (!comparison)
    return {
      range,
      label: "unchecked",
      risk: 0,
      evidence: null,
      note: `Only the first ${MAX_CLAIMS} claims are checked`,
    };
  const { nearest, novelRanges, hasNovelSpecifics } = comparison;
  const isMisquoted = comparison.hasChangedNumber && (comparison.hasInventedNumber || nearest!.coverage >= 0.7);
  const risk = Math.max(classifyFeatures(classifier, comparison.features)[1]!, isMisquoted ? MISQUOTED_RISK : 0);
  const evidence = nearest && { source: nearest.source, start: nearest.start, end: nearest.end };
  // In code, every identifier must occur in a source.
  const isExact = isCode ? novelRanges.length === 0 : !hasNovelSpecifics && !comparison.hasChangedNumber;
  if (evidence && risk < MAX_SUPPORTED_RISK && isExact) return { range, label: "supported", risk, evidence };
  if (!features.isComparable())
    return {
      range,
      label: "unchecked",
      risk: 0,
      evidence: null,
      note: "The word checker compares only English with English",
    };
  const errorRanges =
    hasNovelSpecifics || isCode
      ? novelRanges.map((word) => ({ start: start + word.start, end: start + word.end }))
      : [];
  const words = [...new Set(errorRanges.map((word) => `“${features.text.slice(word.start, word.end)}”`))].slice(0, 4);
  return {
    range,
    label: isMisquoted ? "contradicted" : "unsupported",
    risk,
    evidence,
    errorRanges,
    note: words.length > 0 ? `No chunk has ${words.join(", ")}` : "No passage has most of these words",
  };
}

export function predictSpans(
  features: LexicalFeatures,
  classifier: LinearClassifier = classifiers.claim,
): SpanPrediction[] {
  return features.spans.map((span) => predictSpan(span, features, classifier));
}

function predictFromWords(answer: Answer): Prediction {
  const features = extractLexicalFeatures(answer);
  const spans = predictSpans(features);
  const isComparable = spans.every(({ label }) => label !== "unchecked");
  return {
    spans,
    sources: features.sourceFeatures.map((values) =>
      isComparable
        ? { relevanceProbability: classifyFeatures(classifiers.relevance, values)[1]!, faultProbability: 0 }
        : null,
    ),
    rules: [],
    causeProbabilities: toCauseProbabilities(classifyFeatures(classifiers.cause, buildCauseFeatures(features, spans))),
    failureThreshold: FAILURE_THRESHOLDS[spans.some(({ label }) => label === "contradicted") ? "misquoted" : "other"],
    risk: spans.reduce((maximum, { risk }) => Math.max(maximum, risk), 0),
    hasUnreadEvidence: false,
  };
}

/**
 * The first-pass diagnoser. It only compares words, so it detects no wrong chunk, no rule violation, and no
 * contradiction except a changed number.
 */
export const lexicalDiagnoser: Diagnoser = {
  name: "words",
  version: "5",
  predict: async (answer) => predictFromWords(answer),
};
