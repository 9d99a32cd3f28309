import { FAILURE_MIX_CAUSES, isFailure, type Cause } from "@/lib/diagnosis/diagnosis";
import {
  computeWeightedProportion,
  createProportion,
  estimateProportion,
  type IntervalEstimate,
  type Proportion,
  type Stratum,
} from "@/lib/shared/stats/proportions";
import { sumBy } from "@/lib/shared/stats/summaries";
import { UNDIAGNOSED, LEXICAL_CHECKER } from "@/lib/pipeline/views/filter";
import type { VarianceInflation } from "./conversations";

type CountedCause = Cause | typeof UNDIAGNOSED;

/** Undetermined answers are charted too, or a release that stops recording its evidence would look better. */
export const CHARTED_CAUSES = [...FAILURE_MIX_CAUSES, "undetermined"] as const;
export type ChartedCause = (typeof CHARTED_CAUSES)[number];

export const CELL_DIMENSIONS = ["checker", "measured", "wordCause", "heard", "rating"] as const;

/** A row of the counts: the answers that have equal values in every field that a rate depends on. */
export interface RateCell {
  answers: number;
  checker: string;
  measured: CountedCause;
  wordCause: CountedCause;
  heard: boolean;
  rating: string;
}

/** The fields that an answer shares with its cell. */
export type CellLabels = Omit<RateCell, "answers" | "heard">;

export const sumAnswers = <T extends { answers: number }>(
  cells: T[],
  predicate: (cell: T) => boolean = () => true,
): number => sumBy(cells, (cell) => (predicate(cell) ? cell.answers : 0));

/** Returns a function that selects the `cells` that match a predicate, and merges those with equal labels. */
export function createCellMerger<T extends RateCell>(cells: T[]): (predicate: (cell: T) => boolean) => RateCell[] {
  const cellsByLabels = Map.groupBy(
    cells,
    (cell) => `${cell.checker} ${cell.measured} ${cell.wordCause} ${cell.heard} ${cell.rating}`,
  );
  return (predicate) =>
    [...cellsByLabels.values()]
      .map((group) => ({ ...group[0]!, answers: sumAnswers(group, predicate) }))
      .filter((cell) => cell.answers);
}

export function scaleToPer100({ value, low, high }: IntervalEstimate): IntervalEstimate {
  return { value: 100 * value, low: 100 * low, high: 100 * high };
}

const STRATUM_INDEXES = { heard: 0, failed: 1, rest: 2 };

/**
 * Stratifies the diagnosed answers by their priority in the model queue. Not by `flagged`: the model's own result
 * changes that, so the answers that it cleared would be mistaken for a random sample of the rest.
 */
function countStrata<T extends RateCell>(
  cells: T[],
  getCellCause: (cell: T) => CountedCause | undefined,
  cause?: Cause,
): Stratum[] {
  const strata = Object.values(STRATUM_INDEXES).map(() => ({ size: 0, checked: 0, hits: 0 }));
  for (const cell of cells) {
    const { answers, measured, heard, wordCause } = cell;
    if (measured === UNDIAGNOSED) continue;
    const name = heard ? "heard" : wordCause !== UNDIAGNOSED && isFailure(wordCause) ? "failed" : "rest";
    const stratum = strata[STRATUM_INDEXES[name]]!;
    const cellCause = getCellCause(cell);
    stratum.size += answers;
    if (cellCause === undefined) continue;
    stratum.checked += answers;
    if (cellCause === cause) stratum.hits += answers;
  }
  return strata;
}

/**
 * A stratum can be weighted once `answers` or `share` of it is checked, or if its unchecked part is at most
 * `maxUncheckedShare` of all answers.
 */
const COVERAGE_THRESHOLDS = { answers: 500, share: 0.8, maxUncheckedShare: 0.01 };

function hasSufficientCoverage(cells: RateCell[], checker: string): boolean {
  const total = sumAnswers(cells);
  const strata = countStrata(cells, (cell) => (cell.checker === checker ? cell.measured : undefined));
  return strata.every(({ size, checked }, index) => {
    // Complaints are checked newest first, so a subset of them is not a random sample.
    const isSample = index !== STRATUM_INDEXES.heard && checked >= COVERAGE_THRESHOLDS.answers;
    return (
      isSample ||
      checked >= COVERAGE_THRESHOLDS.share * size ||
      size - checked <= COVERAGE_THRESHOLDS.maxUncheckedShare * total
    );
  });
}

/** The id of the best checker that has seen enough of every side. The choice never looks at what it found. */
export function selectSharedChecker(...sides: RateCell[][]): string {
  const byChecker = Map.groupBy(
    sides.flat().filter(({ measured }) => measured !== UNDIAGNOSED),
    ({ checker }) => checker,
  );
  byChecker.delete(LEXICAL_CHECKER);
  const largestFirst = [...byChecker].sort(([, a], [, b]) => sumAnswers(b) - sumAnswers(a)).map(([checker]) => checker);
  return (
    largestFirst.find((checker) => sides.every((cells) => hasSufficientCoverage(cells, checker))) ?? LEXICAL_CHECKER
  );
}

/** The cause that `checker` measured for `cell`, or undefined if it has not checked it. */
export function getMeasuredCause(checker: string, cell: CellLabels): CountedCause | undefined {
  return checker === LEXICAL_CHECKER ? cell.wordCause : cell.checker === checker ? cell.measured : undefined;
}

function computeCauseShare<T extends RateCell>(
  cells: T[],
  getCellCause: (cell: T) => CountedCause | undefined,
  cause: Cause,
  inflation: number,
): Proportion {
  return computeWeightedProportion(countStrata(cells, getCellCause, cause), inflation);
}

/** The share of diagnosed answers in which one checker measures a cause. Feedback and reviews do not move it. */
export function computeMeasuredShare(cells: RateCell[], checker: string, cause: Cause, inflation = 1): Proportion {
  return computeCauseShare(cells, (cell) => getMeasuredCause(checker, cell), cause, inflation);
}

/** The rate per 100 diagnosed answers that the overview and a comparison show for `cause`. */
export function estimateMeasuredRate(
  cells: RateCell[],
  checker: string,
  cause: Cause,
  inflation: VarianceInflation,
): IntervalEstimate {
  return scaleToPer100(estimateProportion(computeMeasuredShare(cells, checker, cause, inflation(cause, checker))));
}

/** Like `estimateMeasuredRate`, but each reviewed answer counts with the reviewer's cause. */
export function estimateReviewedRate(
  cells: (RateCell & { cause: CountedCause; reviewed: boolean })[],
  checker: string,
  cause: Cause,
  inflation: VarianceInflation,
): IntervalEstimate {
  const getCellCause = (cell: (typeof cells)[number]): CountedCause | undefined => {
    const measuredCause = getMeasuredCause(checker, cell);
    return measuredCause && cell.reviewed ? cell.cause : measuredCause;
  };
  return scaleToPer100(estimateProportion(computeCauseShare(cells, getCellCause, cause, inflation(cause, checker))));
}

export function computeThumbsDownShare(cells: RateCell[], inflation: VarianceInflation): Proportion {
  const downvoteCount = sumAnswers(cells, ({ rating }) => rating === "down");
  return createProportion(downvoteCount, sumAnswers(cells), inflation("thumbs_down", LEXICAL_CHECKER));
}

export function estimateThumbsDownRate(cells: RateCell[], inflation: VarianceInflation): IntervalEstimate {
  return scaleToPer100(estimateProportion(computeThumbsDownShare(cells, inflation)));
}

/** The share of diagnosed answers with a working cause, had one checker seen them all. */
export function computeWorkingShare(
  cells: (RateCell & { cause: CountedCause })[],
  checker: string,
  cause: Cause,
  inflation = 1,
): Proportion {
  const getCellCause = (cell: (typeof cells)[number]): CountedCause | undefined => {
    if (cell.checker === checker) return cell.cause;
    // A pass that has only cleared false positives so far would bias the rate low, so its results are not used yet.
    return checker === LEXICAL_CHECKER ? (cell.heard ? cell.cause : cell.wordCause) : undefined;
  };
  return computeCauseShare(cells, getCellCause, cause, inflation);
}
