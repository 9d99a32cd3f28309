import type { Answer } from "@/lib/assembly/answer";
import {
  classifyFeatures,
  computeSoftmax,
  type LinearClassifier,
  toLogit,
  toProbability,
} from "@/lib/shared/stats/logistic";
import { type Diagnoser, MODEL_CAUSES, type Prediction, type RulePrediction, toCauseProbabilities } from "../diagnoser";
import { lexicalDiagnoser } from "../lexical/lexical-diagnoser";
import calibration from "./calibration.json";
import type { ModelOutput, RuleOutput } from "./decode-output";
import { encodeComplaint } from "./encode-window";
import type { Encoder } from "./load-encoder";
import { buildModelInput, type ModelInput } from "./model-input";
import { readInput } from "./read-input";

/** The two tasks of the local model. Their results can be cached by their arguments. */
export interface LocalModel {
  /** Changes with the base checkpoint, the adapter and the input format. */
  version: string;
  readAnswer(input: ModelInput): Promise<ModelOutput>;
  /** Resolves to a logit for each of `MODEL_CAUSES`. */
  readComplaint(comment: string): Promise<number[]>;
}

/** The layer from `Prediction.features` to the causes. `training/fit-calibration.ts` writes the default one. */
export interface Calibration {
  version: string;
  classifier: LinearClassifier;
}

/** Chosen by cross-validation on `bench/accuracy/validation.jsonl.gz`, for a false positive rate under 5%. */
export const FAILURE_THRESHOLD = 0.65;
const LIST_MARKER = /^(?:[-*•]|\d{1,2}[.)])\s+/;
const MAX_RULE_LENGTH = 400;

/** `getEncoder` is not called until a result is needed. */
export function createLocalModel(version: string, getEncoder: () => Promise<Encoder>): LocalModel {
  return {
    version,
    readAnswer: async (input) => readInput(await getEncoder(), input),
    async readComplaint(comment) {
      const encoder = await getEncoder();
      return (await encoder.run(encodeComplaint(encoder.tokenize, comment))).rowLogits.slice(0, MODEL_CAUSES.length);
    },
  };
}

function toRulePrediction(answer: Answer, input: ModelInput, output: ModelOutput, rule: RuleOutput): RulePrediction {
  const isTeamRule = rule.role === "prompt" && rule.start < (answer.teamRules ?? []).join("\n").length;
  return {
    text: input[rule.role]
      .slice(rule.start, Math.min(rule.end, rule.start + MAX_RULE_LENGTH))
      .replace(LIST_MARKER, "")
      .toWellFormed(),
    origin: isTeamRule ? "team" : rule.role,
    violationProbability: Number(rule.violationProbability.toPrecision(2)),
    violationRange: output.rules.every((other) => other.violationProbability <= rule.violationProbability)
      ? output.violationRange
      : undefined,
  };
}

/** The word checker's log-odds for each cause. It compares numbers and names exactly, which the encoder does not. */
async function computeLexicalFeatures(answer: Answer): Promise<number[]> {
  const { causeProbabilities } = await lexicalDiagnoser.predict(answer);
  return MODEL_CAUSES.map((cause) => Math.round(100 * toLogit(causeProbabilities[cause])) / 100);
}

export function createModelDiagnoser(model: LocalModel, { version, classifier }: Calibration = calibration): Diagnoser {
  return {
    name: "models",
    version: `${model.version}.${version}`,
    async predict(answer): Promise<Prediction> {
      const input = buildModelInput(answer);
      const output = await model.readAnswer(input);
      const { spans, sources, hasUnreadEvidence } = output;
      const features = [...output.features, ...(await computeLexicalFeatures(answer))];
      return {
        spans,
        sources,
        rules: output.rules.map((rule) => toRulePrediction(answer, input, output, rule)),
        causeProbabilities: toCauseProbabilities(classifyFeatures(classifier, features)),
        failureThreshold: FAILURE_THRESHOLD,
        risk: toProbability(features[MODEL_CAUSES.length]!),
        hasUnreadEvidence,
        features,
      };
    },
    classifyComplaint: async (comment) => toCauseProbabilities(computeSoftmax(await model.readComplaint(comment))),
  };
}
