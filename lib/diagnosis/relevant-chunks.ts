import type { Prediction, SourcePrediction } from "./diagnoser";
import type { DiagnosisFacts } from "./diagnosis-context";

/** The chunks that the diagnoser read, by descending `key`. `chunk` is an index in `answer.chunks`. */
export function rankChunks(
  { prediction, sources }: DiagnosisFacts,
  key: keyof SourcePrediction,
): { chunk: number; probability: number }[] {
  return prediction.sources
    .flatMap((source, index) => {
      const { chunk } = sources[index]!;
      return source && chunk !== null ? { chunk, probability: source[key] } : [];
    })
    .sort((a, b) => b.probability - a.probability);
}

/** The index in `answer.chunks` of the chunk that most likely answers the question. */
export function findAnsweringChunk(facts: DiagnosisFacts, minProbability = 0.5): number | null {
  return (
    rankChunks(facts, "relevanceProbability").find(({ probability }) => probability >= minProbability)?.chunk ?? null
  );
}

const MIN_MISMATCH_PROBABILITY = 0.05;

/** Whether a diagnoser that can detect a faulty chunk, which the word checker cannot, finds a mismatch very unlikely. */
export function rulesOutMismatch({ causeProbabilities, sources }: Prediction): boolean {
  return causeProbabilities.mismatch < MIN_MISMATCH_PROBABILITY && sources.some((source) => source?.faultProbability);
}
