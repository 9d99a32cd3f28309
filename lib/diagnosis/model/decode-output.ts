import { getTermIndex } from "@/lib/diagnosis/text/term-index";
import { findNearestPassage } from "@/lib/diagnosis/text/nearest-passage";
import { splitSentences } from "@/lib/diagnosis/text/sentences";
import { extractTerms } from "@/lib/diagnosis/text/terms";
import { computeDotProduct, computeSoftmax, toProbability } from "@/lib/shared/stats/logistic";
import type { Range } from "@/lib/shared/text/range";
import {
  type SourcePrediction,
  type SourceRange,
  SPAN_LABELS,
  type SpanLabel,
  type SpanPrediction,
} from "../diagnoser";
import { splitAnswer } from "../split-answer";
import type { HeadOutput, TokenOutput } from "./heads";
import type { ModelInput } from "./model-input";

export interface RuleOutput extends Range {
  role: "prompt" | "question";
  violationProbability: number;
}

/** The model's output for one answer. It contains offsets and numbers and no text, so that it can be cached. */
export interface ModelOutput {
  spans: SpanPrediction[];
  sources: (SourcePrediction | null)[];
  rules: RuleOutput[];
  /** The span of the answer that most likely violates a rule. */
  violationRange?: Range;
  /** `HeadOutput.rowLogits`, then `HeadOutput.signals`. */
  features: number[];
  hasUnreadEvidence: boolean;
}

/** From this risk on, a span is labelled unsupported or contradicted. The diagnosis decides whether to flag it. */
export const MIN_DOUBTFUL_RISK = 0.35;
/** A refusal or a claim sets its span's label from this share of the tokens on. */
const MIN_LABEL_SHARE = 0.25;
const PEAK_WIDTH = 3;
const MIN_RULE_PROBABILITY = 0.5;

function computeMean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

/** The greatest mean of `width` consecutive values, so that one clause can decide a long sentence. */
function computePeak(values: number[], width: number): number {
  return Math.max(
    ...Array.from({ length: Math.max(1, values.length - width + 1) }, (_, start) =>
      computeMean(values.slice(start, start + width)),
    ),
  );
}

function selectTokens(tokens: TokenOutput[], { start, end }: Range): TokenOutput[] {
  return tokens.filter((token) => start < token.end && token.end <= end);
}

function getProbability({ labelProbabilities }: TokenOutput, label: SpanLabel): number {
  return labelProbabilities[SPAN_LABELS.indexOf(label)]!;
}

/** The model picks the source. Within it, shared words locate the sentences more exactly, where there are any. */
function findEvidence(
  input: ModelInput,
  range: Range,
  tokens: TokenOutput[],
  sourceTokens: TokenOutput[],
): SourceRange | null {
  if (sourceTokens.length === 0) return null;
  const query = Array.from(tokens[0]!.query, (_, index) => computeMean(tokens.map((token) => token.query[index]!)));
  const attention = computeSoftmax(
    sourceTokens.map(({ key }) => computeDotProduct(query, key) / Math.sqrt(query.length)),
  );
  const selectByAttention = <Item>(items: Item[], contains: (item: Item, token: TokenOutput) => boolean): Item => {
    const weights = items.map((item) =>
      sourceTokens.reduce((sum, token, index) => sum + (contains(item, token) ? attention[index]! : 0), 0),
    );
    return items[weights.indexOf(weights.reduce((a, b) => Math.max(a, b)))]!;
  };
  const source = selectByAttention(
    [...new Set(sourceTokens.map((token) => token.source))],
    (index, token) => token.source === index,
  );
  const index = getTermIndex(input.sources[source]!.text);
  const nearest = findNearestPassage(extractTerms(input.answer.slice(range.start, range.end)), [index]);
  const { start, end } =
    nearest && nearest.coverage >= 0.25
      ? nearest
      : selectByAttention(
          index.sentences,
          (sentence, token) => token.source === source && sentence.start < token.end && token.end <= sentence.end,
        );
  return { source, start, end };
}

function decodeSpan(
  input: ModelInput,
  range: Range,
  tokens: TokenOutput[],
  sourceTokens: TokenOutput[],
): SpanPrediction {
  const computeShare = (label: SpanLabel): number => computeMean(tokens.map((token) => getProbability(token, label)));
  const risks = tokens.map((token) => getProbability(token, "unsupported") + getProbability(token, "contradicted"));
  const risk = computePeak(risks, PEAK_WIDTH);
  if (risk >= MIN_DOUBTFUL_RISK) {
    const label = computeShare("contradicted") > computeShare("unsupported") ? "contradicted" : "unsupported";
    const [first, last] = [
      tokens[risks.findIndex((value) => value >= risk / 2)]!,
      tokens[risks.findLastIndex((value) => value >= risk / 2)]!,
    ];
    const errorRange = {
      start: Math.max(
        range.start,
        tokens.findLast((token) => token.isWordStart && token.start <= first.start)?.start ?? 0,
      ),
      end: last.end,
    };
    const isPartial = errorRange.end - errorRange.start < 0.7 * (range.end - range.start);
    return {
      range,
      label,
      risk,
      evidence: findEvidence(input, range, tokens, sourceTokens),
      ...(isPartial && { errorRanges: [errorRange] }),
    };
  }
  const refusalLabel = computeShare("refusal") > computeShare("declined") ? "refusal" : "declined";
  if (computeShare("refusal") + computeShare("declined") >= MIN_LABEL_SHARE)
    return { range, label: refusalLabel, risk, evidence: null };
  if (computeShare("supported") < MIN_LABEL_SHARE) return { range, label: "no_claim", risk, evidence: null };
  return { range, label: "supported", risk, evidence: findEvidence(input, range, tokens, sourceTokens) };
}

/** The sentences of the prompt and the question that the model reads as rules. */
export function decodeRules(input: ModelInput, { tokens }: HeadOutput): RuleOutput[] {
  return (["prompt", "question"] as const).flatMap((role) => {
    const roleTokens = tokens.filter((token) => token.role === role);
    return splitSentences(input[role]).flatMap((range) => {
      const ruleTokens = selectTokens(roleTokens, range);
      const isRule =
        computePeak(
          ruleTokens.map((token) => token.ruleProbability),
          2 * PEAK_WIDTH,
        ) >= MIN_RULE_PROBABILITY;
      const violationProbability = computePeak(
        ruleTokens.map((token) => token.violationProbability),
        2 * PEAK_WIDTH,
      );
      return isRule || violationProbability >= MIN_RULE_PROBABILITY ? { ...range, role, violationProbability } : [];
    });
  });
}

/** Decodes one window. It has spans only for the part of the answer that the window holds. */
export function decodeOutput(input: ModelInput, output: HeadOutput): ModelOutput {
  const { answer: answerTokens = [], source: sourceTokens = [] } = Object.groupBy(output.tokens, ({ role }) => role);
  const spans = splitAnswer(input.answer)
    .map(({ start, end }) => ({ range: { start, end }, tokens: selectTokens(answerTokens, { start, end }) }))
    .filter(({ tokens }) => tokens.length > 0);
  const violations = spans.map(({ tokens }) =>
    computePeak(
      tokens.map((token) => token.violationProbability),
      PEAK_WIDTH,
    ),
  );
  return {
    spans: spans.map(({ range, tokens }) => decodeSpan(input, range, tokens, sourceTokens)),
    sources: input.sources.map((_, index) => {
      const logits = output.sources.get(index);
      return logits
        ? {
            relevanceProbability: toProbability(logits.relevanceLogit),
            faultProbability: toProbability(logits.faultLogit),
          }
        : null;
    }),
    rules: decodeRules(input, output),
    violationRange: spans[violations.indexOf(Math.max(MIN_RULE_PROBABILITY, ...violations))]?.range,
    features: [...output.rowLogits, ...output.signals].map((value) => Math.round(100 * value) / 100),
    hasUnreadEvidence: false,
  };
}
