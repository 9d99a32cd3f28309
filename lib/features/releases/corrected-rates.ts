import { buildRecord } from "@/lib/shared/build-record";
import { FAILURE_MIX_CAUSES, type Cause } from "@/lib/diagnosis/diagnosis";
import { estimateCorrectedProportion } from "@/lib/shared/stats/corrected-proportion";
import type { IntervalEstimate } from "@/lib/shared/stats/proportions";
import { UNDIAGNOSED, LEXICAL_CHECKER } from "@/lib/pipeline/views/filter";
import type { VarianceInflation } from "./conversations";
import { sumAnswers, scaleToPer100, type RateCell, type CellLabels } from "./rates";

export type MixCause = (typeof FAILURE_MIX_CAUSES)[number];

export const MIN_BLIND_REVIEWS = 20;

/**
 * Estimates the rates that reviewers would find, per 100 answers, from blind `reviews`. Returns null with fewer than
 * `MIN_BLIND_REVIEWS`.
 */
export function computeCorrectedRates(
  cells: RateCell[],
  reviews: (CellLabels & { cause: Cause })[],
  inflation: VarianceInflation,
): Record<MixCause, IntervalEstimate> | null {
  const diagnosed = cells.filter(({ measured }) => measured !== UNDIAGNOSED);
  if (reviews.length < MIN_BLIND_REVIEWS || !diagnosed.length) return null;
  // A review prioritizes its answer in the model queue, so the model's causes are used only at 99% coverage.
  const isModelPassComplete = [...Map.groupBy(diagnosed, ({ checker }) => checker)].some(
    ([checker, members]) => checker !== LEXICAL_CHECKER && sumAnswers(members) >= 0.99 * sumAnswers(diagnosed),
  );
  return buildRecord(FAILURE_MIX_CAUSES, (cause) => {
    const isPredicted = ({ measured, wordCause }: CellLabels): boolean =>
      (isModelPassComplete ? measured : wordCause) === cause;
    const reviewed = Map.groupBy(reviews, isPredicted);
    const strata = [...Map.groupBy(diagnosed, isPredicted)].map(([predicted, members]) => ({
      predicted,
      size: sumAnswers(members),
      checked: reviewed.get(predicted)?.length ?? 0,
      hits: reviewed.get(predicted)?.filter((review) => review.cause === cause).length ?? 0,
    }));
    return scaleToPer100(estimateCorrectedProportion(strata, inflation(cause, LEXICAL_CHECKER)));
  });
}
