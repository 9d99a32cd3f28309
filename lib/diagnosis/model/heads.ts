// The part of `DiagnosisModel.forward` in `training/model.py` that follows the token head.
import { computeDotProduct, computeSoftmax, toProbability } from "@/lib/shared/stats/logistic";
import type { EncodedToken } from "./encode-window";
import type { TensorFile } from "./safetensors";

export interface TokenOutput extends EncodedToken {
  /** In the order of `SPAN_LABELS`. Empty outside the answer. */
  labelProbabilities: number[];
  ruleProbability: number;
  violationProbability: number;
  /** The dot product of an answer token's query and a source token's key scores the latter as evidence. */
  query: Float32Array;
  key: Float32Array;
}

export interface HeadOutput {
  tokens: TokenOutput[];
  /** By index in `ModelInput.sources`. */
  sources: Map<number, { relevanceLogit: number; faultLogit: number }>;
  /** The greatest logit of each kind over the tokens or the sources. */
  signals: number[];
  /** The causes in the order of `MODEL_CAUSES`, then "has a bad claim" and "the context is sufficient". */
  rowLogits: number[];
}

/** Where each part of a token's output starts. */
const OFFSETS = { rule: 6, violation: 7, relevance: 8, fault: 9, query: 10, key: 42, first: 74, answer: 138, end: 202 };
/** Indexes in `SPAN_LABELS`: supported; unsupported or contradicted; contradicted; refusal; declined. */
const LABEL_GROUPS = [[1], [2, 3], [3], [4], [5]];
const MIN_LOGIT = -10;

function computeGroupLogit(probabilities: number[], group: number[]): number {
  const sumWhere = (isInside: boolean): number =>
    probabilities.reduce((sum, value, index) => (group.includes(index) === isInside ? sum + value : sum), 0);
  return Math.log(sumWhere(true) / sumWhere(false));
}

function loadLinear(adapter: TensorFile, name: string): (input: number[]) => number[] {
  const rows = Array.from(adapter.readTensor(`${name}.bias`), (bias, index) => ({
    bias,
    weights: adapter.readSlice(`${name}.weight`, index),
  }));
  return (input) => rows.map(({ bias, weights }) => bias + computeDotProduct(input, weights));
}

export function createHeads(adapter: TensorFile): (tokens: EncodedToken[], values: Float32Array) => HeadOutput {
  const [applySignalHead, applyRowHead] = [loadLinear(adapter, "signal_head"), loadLinear(adapter, "row_head")];
  return (encoded, values) => {
    const tokens = encoded.map((token, index) => {
      const output = values.subarray(index * OFFSETS.end, (index + 1) * OFFSETS.end);
      return {
        ...token,
        output,
        labelProbabilities: token.role === "answer" ? computeSoftmax(output.subarray(0, OFFSETS.rule)) : [],
        ruleProbability: toProbability(output[OFFSETS.rule]!),
        violationProbability: toProbability(output[OFFSETS.violation]!),
        query: output.subarray(OFFSETS.query, OFFSETS.key),
        key: output.subarray(OFFSETS.key, OFFSETS.first),
      };
    });
    const computeMean = (group: typeof tokens, offset: number): number =>
      group.reduce((sum, { output }) => sum + output[offset]!, 0) / (group.length || 1);
    const bySource = Map.groupBy(
      tokens.filter(({ source }) => source >= 0),
      ({ source }) => source,
    );
    const sources = new Map(
      Array.from(bySource, ([index, group]) => [
        index,
        { relevanceLogit: computeMean(group, OFFSETS.relevance), faultLogit: computeMean(group, OFFSETS.fault) },
      ]),
    );
    const answerTokens = tokens.filter(({ role }) => role === "answer");
    const ruleTokens = tokens.filter(({ role }) => role === "prompt" || role === "question");
    const signals = [
      ...LABEL_GROUPS.map((group) =>
        answerTokens.map(({ labelProbabilities }) => computeGroupLogit(labelProbabilities, group)),
      ),
      ...[answerTokens, ruleTokens].map((group) => group.map(({ output }) => output[OFFSETS.violation]!)),
      Array.from(sources.values(), ({ relevanceLogit }) => relevanceLogit),
      Array.from(sources.values(), ({ faultLogit }) => faultLogit),
    ].map((logits) => Math.max(MIN_LOGIT, ...logits));
    const hidden = applySignalHead(signals.map((signal) => signal / 4)).map(
      (value, index) =>
        value + tokens[0]!.output[OFFSETS.first + index]! + computeMean(answerTokens, OFFSETS.answer + index),
    );
    return { tokens, sources, signals, rowLogits: applyRowHead(hidden.map((value) => value * toProbability(value))) };
  };
}
