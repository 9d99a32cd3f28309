import { findRollup, selectUsableRollups } from "@/db/attribute-rollups";
import { countAnswersByDimension } from "@/db/counts";
import type { Db } from "@/db/db";
import { hasUsageColumns, scanUsage, selectUsage, type UsageBucket, type UsageColumn } from "@/db/select-usage";
import { hasAttributeFilter, type AnswerFilter } from "@/lib/pipeline/views/filter";
import type { UsageSummary } from "./responses";
import { pickSplitPage, selectSplitPage, type SplitPageQuery } from "./select-split-page";
import { MIX_DIMENSIONS, mergeCells, subtractCells, type MixCell } from "./summarize-cells";
import { summarizeUsage } from "./summarize-usage";

export type MixFilter = AnswerFilter & { project: string; environment: string };

interface MixCounts {
  /** In order of first appearance. `name` is the value of the grouping column. */
  cells: (MixCell & { name: string })[];
  buckets: UsageBucket[] | null;
  /** The number of values that match the page query. Undefined without one. */
  total?: number;
  /** The answers whose value is not in the page. */
  other?: { cells: MixCell[]; usage: UsageSummary | null };
}

/** Selects the values of the page first, so that the cost does not grow with the number of values. */
async function loadFromRollups(
  db: Db,
  filter: MixFilter,
  column: UsageColumn,
  pageQuery?: SplitPageQuery,
): Promise<MixCounts> {
  const page = pageQuery && column !== "day" ? await selectSplitPage(db, filter, column, pageQuery) : undefined;
  const pageFilter = page && column !== "day" ? { ...filter, oneOf: { label: column, values: page.values } } : filter;
  const rows = await countAnswersByDimension(db, pageFilter, [column, ...MIX_DIMENSIONS]);
  const cells = rows.map((row) => Object.assign(row, { name: row[column] }));
  const buckets = await selectUsage(db, pageFilter, column);
  if (!page || (page.total === page.values.length && !pageQuery?.search)) return { cells, buckets, total: page?.total };
  const other = {
    cells: subtractCells(await countAnswersByDimension(db, filter, [...MIX_DIMENSIONS]), cells),
    usage: buckets && summarizeUsage((await selectUsage(db, filter))!, buckets),
  };
  return { cells, buckets, total: page.total, other };
}

/** Reads each matching answer once, because those reads cost more than all the rest. */
async function loadFromAnswers(
  db: Db,
  filter: MixFilter,
  column: UsageColumn,
  pageQuery?: SplitPageQuery,
): Promise<MixCounts> {
  const rows = await scanUsage(db, filter, column, [...MIX_DIMENSIONS]);
  const rowsByName = Map.groupBy(rows, ({ name }) => name);
  const page = pageQuery && column !== "day" ? pickSplitPage(rowsByName, column, pageQuery) : undefined;
  const pageNames = new Set(page?.values ?? rowsByName.keys());
  const otherRows = rows.filter(({ name }) => !pageNames.has(name));
  const hasUsage = hasUsageColumns(filter);
  return {
    cells: [...rowsByName].flatMap(([name, nameRows]) => (pageNames.has(name) ? mergeCells(nameRows) : [])),
    buckets: hasUsage ? rows : null,
    total: page?.total,
    other: { cells: mergeCells(otherRows), usage: hasUsage ? summarizeUsage(otherRows) : null },
  };
}

/** Loads the counts and the usage of the answers that match `filter`, by the values of `column` in one page. */
export async function loadMixCounts(
  db: Db,
  filter: MixFilter,
  column: UsageColumn,
  pageQuery?: SplitPageQuery,
): Promise<MixCounts> {
  const hasRollup =
    !hasAttributeFilter(filter) || findRollup(await selectUsableRollups(db, filter, []), filter, [column]);
  return await (hasRollup ? loadFromRollups : loadFromAnswers)(db, filter, column, pageQuery);
}
