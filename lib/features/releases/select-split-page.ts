import { countAnswersByDimension } from "@/db/counts";
import type { Db } from "@/db/db";
import { countLabelValues, selectLabelValues } from "@/db/label-counts";
import type { ScopedFilter } from "@/lib/pipeline/views/filter";
import { isVersionLabel, matchesLabelSearch } from "@/lib/shared/text/labels";
import { sumAnswers } from "./rates";
import { hasOnlyKeys, type LabelSplit } from "./splits";

export interface SplitPageQuery {
  /** A substring of the value, in any case. */
  search?: string;
  offset?: number;
  limit: number;
}

interface SplitPage {
  values: string[];
  total: number;
}

/** Like `selectSplitPage`, from the counts of every value, each in order of first appearance. */
export function pickSplitPage(
  countsByValue: Map<string, { answers: number; firstAt: number }[]>,
  label: LabelSplit,
  { search = "", offset = 0, limit }: SplitPageQuery,
): SplitPage {
  const rows = [...countsByValue]
    .filter(([value]) => !search || matchesLabelSearch(value, search))
    .map(([value, counts]) => ({ value, answers: sumAnswers(counts), firstAt: counts[0]!.firstAt }))
    .sort((a, b) => (isVersionLabel(label) ? 0 : b.answers - a.answers) || b.firstAt - a.firstAt);
  return { values: rows.slice(offset, offset + limit).map(({ value }) => value), total: rows.length };
}

/** Selects a page of the values of `label` in the order of `selectLabelValues`, and counts all that match. */
export async function selectSplitPage(
  db: Db,
  filter: ScopedFilter & { project: string; environment: string },
  label: LabelSplit,
  pageQuery: SplitPageQuery,
): Promise<SplitPage> {
  if (hasOnlyKeys(filter, [])) {
    const { search, offset, limit } = pageQuery;
    const scope = { project: filter.project, environment: filter.environment, label, search };
    const rows = await selectLabelValues(db, scope, limit, offset);
    return { values: rows.map(({ value }) => value), total: await countLabelValues(db, scope) };
  }
  const rows = await countAnswersByDimension(db, filter, [label]);
  return pickSplitPage(
    Map.groupBy(rows, (row) => row[label]),
    label,
    pageQuery,
  );
}
