import { countRollupRows } from "@/db/counts";
import type { Db } from "@/db/db";
import { selectBlindReviews } from "@/db/reviews";
import { EVAL_ENVIRONMENT } from "@/lib/assembly/eval-trace";
import { formatIsoTime } from "@/lib/shared/text/format";
import { convertUnsetToNull, type AnswerFilter, type ScopedFilter } from "@/lib/pipeline/views/filter";
import { DAY_MS, toUtcDay, getWeekStart } from "./days";
import { loadMixCounts, type MixFilter } from "./load-mix-counts";
import type { MixPage } from "./responses";
import { sampleInflation } from "./sample-turns";
import type { SplitPageQuery } from "./select-split-page";
import { hasOnlyKeys, isLabelSplit, type MixSplit } from "./splits";
import { summarizeCells } from "./summarize-cells";
import { summarizeUsage } from "./summarize-usage";

function buildSplitFilter(split: MixSplit, name: string, { from = name, to }: AnswerFilter): AnswerFilter {
  if (isLabelSplit(split)) return { [split]: name };
  const end = toUtcDay(Date.parse(name) + (split === "day" ? 1 : 7) * DAY_MS);
  return { from: from > name ? from : name, to: to && to < end ? to : end };
}

async function countEnvironmentMix(
  db: Db,
  filter: MixFilter,
  split: MixSplit,
  pageQuery: SplitPageQuery | undefined,
): Promise<MixPage> {
  const { project, environment } = filter;
  const column = split === "week" ? "day" : split;
  const getName = (value: string): string => (split === "week" ? getWeekStart(value) : value);
  const { cells, buckets, total, other } = await loadMixCounts(db, filter, column, pageQuery);
  const bucketsByName = Map.groupBy(buckets ?? [], ({ name }) => getName(name));
  const inflation = await sampleInflation(db, { project, environment });
  // Any other filter selects another population than the one that blind reviews are sampled from.
  const blindReviews =
    split === "release" && hasOnlyKeys(filter, ["release"]) ? await selectBlindReviews(db, project) : [];
  const reviewsByRelease = Map.groupBy(
    blindReviews.filter((review) => review.environment === environment),
    ({ release }) => release,
  );
  const scope = { project, environment: convertUnsetToNull(environment) };
  const items = [...Map.groupBy(cells, (cell) => getName(cell.name))].map(([name, nameCells]) => ({
    ...scope,
    name: convertUnsetToNull(name),
    filter: { ...filter, ...buildSplitFilter(split, name, filter) },
    firstSeen: formatIsoTime(nameCells[0]!.firstAt),
    ...summarizeCells(nameCells, reviewsByRelease.get(name) ?? [], inflation),
    usage: buckets && summarizeUsage(bucketsByName.get(name) ?? []),
  }));
  const otherItems = other?.cells.length
    ? [{ ...scope, ...summarizeCells(other.cells, [], inflation), usage: other.usage }]
    : [];
  return { items, other: otherItems, total: total ?? items.length };
}

/**
 * Counts the mix for each value of `split`, in order of first appearance. Each environment has items of its own, since
 * rates never mix two. `pageQuery` limits the values of a label in each, and does not apply to days or weeks.
 */
export async function countFailureMix(
  db: Db,
  filter: ScopedFilter,
  split: MixSplit,
  pageQuery?: SplitPageQuery,
): Promise<MixPage> {
  const { projects: _, ...unscopedFilter } = filter;
  const result: MixPage = { items: [], other: [], total: 0 };
  for (const { project, environment } of await countRollupRows(db, filter, ["project", "environment"])) {
    if (environment === EVAL_ENVIRONMENT && filter.environment === undefined) continue;
    const page = await countEnvironmentMix(db, { ...unscopedFilter, project, environment }, split, pageQuery);
    result.items = result.items.concat(page.items);
    result.other.push(...page.other);
    result.total += page.total;
  }
  result.items.sort((a, b) => a.firstSeen.localeCompare(b.firstSeen));
  return result;
}
