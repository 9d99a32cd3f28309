import { type Diagnoser, MODEL_CAUSES, type ModelCause, toCauseProbabilities } from "./diagnoser";
import type { Diagnosis } from "./diagnosis";
import { lexicalDiagnoser } from "./lexical/lexical-diagnoser";
import { resolveCause } from "./resolve-cause";

interface DiagnoserScript {
  /** The probabilities of the causes. `none` gets the remainder. */
  causes?: Partial<Record<ModelCause, number>>;
  /** Indexes of sources. */
  relevant?: number[];
  faulty?: number[];
  /** The violation probability of each rule of the prompt. */
  rules?: Record<string, number>;
  hasUnreadEvidence?: boolean;
  /** The cause that every comment points to. */
  commentCause?: ModelCause;
}

/** A diagnoser for tests, with the word checker's spans and a scripted verdict. */
export function createScriptedDiagnoser({
  causes = {},
  relevant = [],
  faulty = [],
  rules = {},
  hasUnreadEvidence = false,
  commentCause,
}: DiagnoserScript): Diagnoser {
  const probabilities = { ...causes, none: Object.values(causes).reduce((rest, probability) => rest - probability, 1) };
  return {
    name: "models",
    version: "test",
    async predict(answer) {
      const prediction = await lexicalDiagnoser.predict(answer);
      return {
        ...prediction,
        sources: prediction.sources.map((_, index) => ({
          relevanceProbability: Number(relevant.includes(index)),
          faultProbability: faulty.includes(index) ? 1 : 0.01,
        })),
        rules: Object.entries(rules).map(([text, violationProbability]) => ({
          text,
          origin: "prompt",
          violationProbability,
        })),
        causeProbabilities: toCauseProbabilities(MODEL_CAUSES.map((cause) => probabilities[cause] ?? 0)),
        failureThreshold: 0.6,
        hasUnreadEvidence,
      };
    },
    classifyComplaint: async () => toCauseProbabilities(MODEL_CAUSES.map((cause) => Number(cause === commentCause))),
  };
}

/** The working diagnosis of `measured` after one thumbs-down. */
export function resolveAfterComplaint(measured: Diagnosis): Diagnosis {
  const feedback = [{ rating: "down" as const, comment: null, userId: null, time: "2026-10-01T00:00:00.000Z" }];
  return resolveCause({ measured, feedback }).diagnosis!;
}
