import type { DimensionCount } from "@/db/counts";
import type { BlindReview } from "@/db/reviews";
import { stripCheckerVersion } from "@/lib/diagnosis/checker-id";
import { CAUSES, CHECK_OUTCOMES } from "@/lib/diagnosis/diagnosis";
import { buildRecord } from "@/lib/shared/build-record";
import { estimateProportion } from "@/lib/shared/stats/proportions";
import { UNDIAGNOSED, LEXICAL_CHECKER } from "@/lib/pipeline/views/filter";
import type { VarianceInflation } from "./conversations";
import { computeCorrectedRates } from "./corrected-rates";
import {
  CELL_DIMENSIONS,
  CHARTED_CAUSES,
  computeWorkingShare,
  estimateMeasuredRate,
  estimateReviewedRate,
  estimateThumbsDownRate,
  getMeasuredCause,
  scaleToPer100,
  selectSharedChecker,
  sumAnswers,
} from "./rates";
import type { MixFigures } from "./responses";
import { TESTED_CAUSES } from "./verdicts";

export const MIX_DIMENSIONS = ["cause", "outcome", "reviewed", ...CELL_DIMENSIONS] as const;
export type MixCell = DimensionCount<(typeof MIX_DIMENSIONS)[number]>;

const getCellKey = (cell: MixCell): string => MIX_DIMENSIONS.map((name) => cell[name]).join();

/** Sums the `answers` of the `cells` that have equal `MIX_DIMENSIONS`. Other fields are those of the first. */
export function mergeCells<Cell extends MixCell>(cells: Cell[]): Cell[] {
  return Array.from(Map.groupBy(cells, getCellKey).values(), (group) => ({ ...group[0]!, answers: sumAnswers(group) }));
}

/** Returns the cells of the answers that `totals` count and `parts` do not. */
export function subtractCells(totals: MixCell[], parts: MixCell[]): MixCell[] {
  const partsByKey = Map.groupBy(parts, getCellKey);
  return totals
    .map((cell) => ({ ...cell, answers: cell.answers - sumAnswers(partsByKey.get(getCellKey(cell)) ?? []) }))
    .filter(({ answers }) => answers > 0);
}

export function estimateRatesAfterReview(
  cells: MixCell[],
  checker: string,
  inflation: VarianceInflation,
): MixFigures["afterReview"] {
  if (!cells.some(({ reviewed }) => reviewed)) return null;
  return buildRecord(CHARTED_CAUSES, (cause) => estimateReviewedRate(cells, checker, cause, inflation));
}

export function summarizeCells(
  cells: MixCell[],
  blindReviews: BlindReview[],
  inflation: VarianceInflation,
): Omit<MixFigures, "project" | "environment" | "usage"> {
  const checker = selectSharedChecker(cells);
  return {
    answers: sumAnswers(cells),
    diagnosed: sumAnswers(cells, ({ cause }) => cause !== UNDIAGNOSED),
    causes: buildRecord(CAUSES, (cause) => sumAnswers(cells, (cell) => cell.cause === cause)),
    outcomes: buildRecord(CHECK_OUTCOMES, (outcome) => sumAnswers(cells, (cell) => cell.outcome === outcome)),
    thumbsDown: sumAnswers(cells, ({ rating }) => rating === "down"),
    reviewed: sumAnswers(cells, ({ reviewed }) => reviewed),
    rechecked: sumAnswers(cells, (cell) => cell.measured !== UNDIAGNOSED && cell.checker !== LEXICAL_CHECKER),
    checker: stripCheckerVersion(checker),
    checkerId: checker,
    rates: buildRecord(CHARTED_CAUSES, (cause) =>
      scaleToPer100(estimateProportion(computeWorkingShare(cells, checker, cause, inflation(cause, checker)))),
    ),
    measured: buildRecord(TESTED_CAUSES, (cause) => ({
      count: sumAnswers(cells, (cell) => getMeasuredCause(checker, cell) === cause),
      ...estimateMeasuredRate(cells, checker, cause, inflation),
    })),
    afterReview: estimateRatesAfterReview(cells, checker, inflation),
    thumbsDownRate: estimateThumbsDownRate(cells, inflation),
    blindReviews: blindReviews.length,
    corrected: computeCorrectedRates(cells, blindReviews, inflation),
  };
}
