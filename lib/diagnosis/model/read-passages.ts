// Runs the model on one window of chosen passages.
import { computeSoftmax } from "@/lib/shared/stats/logistic";
import { MODEL_CAUSES, toCauseProbabilities } from "../diagnoser";
import { decodeOutput, MIN_DOUBTFUL_RISK, type ModelOutput } from "./decode-output";
import { encodeWindow, MAX_TOKENS, type TokenWindow } from "./encode-window";
import type { Encoder } from "./load-encoder";
import type { ModelInput } from "./model-input";
import { joinPassages, takePassages, type TokenPassage } from "./select-passages";

/**
 * Attention is quadratic in the length, so a window is longer than `preferred` only to hold `minSources` source tokens,
 * or `perAnswerToken` of them for each token of the answer.
 */
const WINDOW_TOKENS = { preferred: 768, minSources: 448, perAnswerToken: 2 };
/** From this probability on, a mismatch is checked by a second reading. */
const MIN_CHECKED_MISMATCH = 0.2;

interface PassageReading {
  output: ModelOutput;
  /** The passages that fitted in the window. */
  taken: TokenPassage[];
}

export async function readPassages(
  encoder: Encoder,
  input: ModelInput,
  window: TokenWindow,
  passages: TokenPassage[],
): Promise<PassageReading> {
  const baseLength = encodeWindow({ ...window, sources: [] }).length;
  const sourceLength = Math.max(WINDOW_TOKENS.minSources, WINDOW_TOKENS.perAnswerToken * window.answer.length);
  const windowLength = Math.min(MAX_TOKENS.window, Math.max(WINDOW_TOKENS.preferred, baseLength + sourceLength));
  const taken = takePassages(passages, windowLength - baseLength, window.sources);
  const sources = window.sources
    .map((source) => ({ ...source, text: joinPassages(taken, source.index) }))
    .filter(({ text }) => text.length > 0);
  return { output: decodeOutput(input, await encoder.run(encodeWindow({ ...window, sources }))), taken };
}

/**
 * Reads a likely mismatch again without the faulty source. If the other sources support every claim, as a translation or
 * a duplicate of it does, the source made no difference, and the second output replaces the first.
 */
export async function confirmMismatch(
  encoder: Encoder,
  input: ModelInput,
  window: TokenWindow,
  { output, taken }: PassageReading,
): Promise<ModelOutput> {
  const causeProbabilities = toCauseProbabilities(computeSoftmax(output.features.slice(0, MODEL_CAUSES.length)));
  if (causeProbabilities.mismatch < MIN_CHECKED_MISMATCH) return output;
  const faults = output.sources.map((source) => source?.faultProbability ?? -1);
  const faultyIndex = faults.indexOf(Math.max(...faults));
  const otherPassages = taken.filter(({ source }) => source !== faultyIndex);
  if (otherPassages.length === 0) return output;
  const { output: reduced } = await readPassages(encoder, input, window, otherPassages);
  const isSupported =
    reduced.spans.some(({ label }) => label === "supported") &&
    reduced.spans.every(({ risk }) => risk < MIN_DOUBTFUL_RISK);
  if (!isSupported) return output;
  return {
    ...reduced,
    sources: reduced.sources.with(faultyIndex, { ...output.sources[faultyIndex]!, faultProbability: 0 }),
  };
}
