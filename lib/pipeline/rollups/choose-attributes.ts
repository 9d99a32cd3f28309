import { listAttributeTokens } from "@/db/attribute-filter";
import type { AttributeFilter } from "@/lib/pipeline/views/filter";
import { sumBy } from "@/lib/shared/stats/summaries";

/** Each attribute rollup that counts an answer adds writes to its analysis. This limits their mean number. */
const MAX_ROLLUPS_PER_ANSWER = 4;
/** With fewer occurrences in the sample, an attribute is too rare for rollups to be much smaller than its answers. */
const MIN_OCCURRENCES = 2;

/**
 * Chooses the attributes that may get rollups, most frequent first. `sample` has the attributes of each sampled answer,
 * and `rollupTokens` the tokens of those that have rollups already.
 */
export function chooseAttributes(
  sample: AttributeFilter[][],
  rollupTokens: Set<string>,
): { token: string; filter: AttributeFilter }[] {
  const filtersByToken = Map.groupBy(sample.flat(), (filter) => listAttributeTokens(filter)[0]!);
  let budget =
    MAX_ROLLUPS_PER_ANSWER * sample.length -
    sumBy([...rollupTokens], (token) => filtersByToken.get(token)?.length ?? 0);
  // A value that every answer has is useless as a filter, so it does not use the budget.
  return [...filtersByToken]
    .filter(([token, { length }]) => !rollupTokens.has(token) && length >= MIN_OCCURRENCES && length < sample.length)
    .sort(([, a], [, b]) => b.length - a.length)
    .filter(([, { length }]) => (budget -= length) >= 0)
    .map(([token, [filter]]) => ({ token, filter: filter! }));
}
