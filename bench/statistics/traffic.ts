// Synthetic traffic with known true rates.
import type { ConversationTurn } from "@/db/release-samples";
import { CAUSES, FAILURE_MIX_CAUSES, type Cause } from "@/lib/diagnosis/diagnosis";
import type { MixCause } from "@/lib/features/releases/corrected-rates";
import type { RateCell } from "@/lib/features/releases/rates";
import { sumBy } from "@/lib/shared/stats/summaries";
import { LEXICAL_CHECKER } from "@/lib/pipeline/views/filter";

export type UniformRandom = () => number;
export const BASE_RATES = { missing_context: 0.1, mismatch: 0.04, unsupported: 0.08, instruction: 0.03 };

export interface SimulationPlan {
  answers: number;
  release?: string;
  rates?: Record<MixCause, number>;
  /** The mean length of a conversation. A turn repeats the cause of the one before it six times in ten. */
  turns?: number;
  /** The probability of a thumbs-down on a failure. A good answer has a tenth of that. */
  feedback?: number;
  /** The word checker misses four failures in ten, and calls one good answer in twelve unsupported. */
  biased?: boolean;
  /**
   * The proportions of flagged and of other answers that the models have checked. The simulated models are always
   * correct.
   */
  pass?: [flagged: number, rest: number];
}

export interface SimulatedAnswer extends ConversationTurn {
  truth: Cause;
  cause: Cause;
  heard: boolean;
  /** The same for answers that differ only in their session. */
  kind: number;
}

type Distribution<T> = [chance: number, value: T][];
const createBinaryDistribution = <T>(probability: number, yes: T, no: T): Distribution<T> => [
  [1 - probability, no],
  [probability, yes],
];

function sampleDistribution<T>(random: UniformRandom, distribution: Distribution<T>): T {
  let remainingProbability = random();
  let index = 0;
  while (index < distribution.length - 1 && (remainingProbability -= distribution[index]![0]) >= 0) index++;
  return distribution[index]![1];
}

/**
 * Precomputes the distribution of answers for the true cause `truth`, so that simulating an answer takes two random
 * draws.
 */
function buildAnswerDistribution(
  truth: Cause,
  { release = "a", feedback = 0.1, biased, pass = [0, 0] }: SimulationPlan,
): Distribution<SimulatedAnswer> {
  const isGood = truth === "none";
  const kinds: Distribution<SimulatedAnswer> = [];
  for (const [wordCauseProbability, wordCause] of createBinaryDistribution<Cause>(
    !biased ? 0 : isGood ? 1 / 12 : 0.4,
    isGood ? "unsupported" : "none",
    truth,
  ))
    for (const [feedbackProbability, hasHumanFeedback] of createBinaryDistribution(
      isGood ? feedback / 10 : feedback,
      true,
      false,
    ))
      for (const [checkerProbability, checker] of createBinaryDistribution(
        pass[hasHumanFeedback || wordCause !== "none" ? 0 : 1],
        "models",
        LEXICAL_CHECKER,
      )) {
        const measured = checker === LEXICAL_CHECKER ? wordCause : truth;
        const cause = hasHumanFeedback && measured === "none" ? "undetermined" : measured;
        const [rating, kind] = [
          hasHumanFeedback ? "down" : "(none)",
          CAUSES.indexOf(truth) * 8 + kinds.length,
        ] as const;
        kinds.push([
          wordCauseProbability * feedbackProbability * checkerProbability,
          {
            release,
            sessionId: null,
            truth,
            wordCause,
            measured,
            cause,
            checker,
            heard: hasHumanFeedback,
            rating,
            kind,
          },
        ]);
      }
  return kinds;
}

let sessionCount = 0;

export function simulateTraffic(random: UniformRandom, plan: SimulationPlan): SimulatedAnswer[] {
  const { rates = BASE_RATES, turns = 1 } = plan;
  const causeDistribution: Distribution<Distribution<SimulatedAnswer>> = [
    [1 - sumBy(FAILURE_MIX_CAUSES, (cause) => rates[cause]), buildAnswerDistribution("none", plan)],
    ...FAILURE_MIX_CAUSES.map((cause): [number, Distribution<SimulatedAnswer>] => [
      rates[cause],
      buildAnswerDistribution(cause, plan),
    ]),
  ];
  const answers: SimulatedAnswer[] = [];
  while (answers.length < plan.answers) {
    const sessionId = turns > 1 ? String(++sessionCount) : null;
    let kinds = sampleDistribution(random, causeDistribution);
    do {
      answers.push(sessionId ? { ...sampleDistribution(random, kinds), sessionId } : sampleDistribution(random, kinds));
      if (sessionId && random() >= 0.6) kinds = sampleDistribution(random, causeDistribution);
    } while (sessionId && answers.length < plan.answers && random() >= 1 / turns);
  }
  return answers;
}

export function countAnswersByKind(answers: SimulatedAnswer[]): (SimulatedAnswer & RateCell)[] {
  const cells: (SimulatedAnswer & RateCell)[] = [];
  for (const answer of answers) (cells[answer.kind] ??= { ...answer, answers: 0 }).answers++;
  return Object.values(cells);
}
