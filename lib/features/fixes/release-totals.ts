import { countAnswersByDimension } from "@/db/counts";
import type { Db } from "@/db/db";
import type { FixGroupCount } from "@/db/fixes";
import { selectLabelValues } from "@/db/label-counts";
import { convertUnsetToNull, type AttributeFilter } from "@/lib/pipeline/views/filter";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import type { ReleaseRate } from "./release-rates";

type ReleaseTotal = { value: string; answers: number };

export interface ReleaseTotals {
  /** The number of answers in each release of an environment, oldest first. */
  items: ReleaseTotal[];
  /** Each named release's index in `items`, and the named release before it. */
  positions: Map<string, { index: number; previous: string | undefined }>;
}

const selectReleases = (db: Db, project: string, environment?: string): ReturnType<typeof selectLabelValues> =>
  selectLabelValues(db, { project, environment, label: "release" }, Number.MAX_SAFE_INTEGER);

/** When each release first appeared, in any environment. */
export async function loadReleaseStartTimes(db: Db, project: string): Promise<Map<string, number>> {
  return new Map((await selectReleases(db, project)).map(({ value, firstAt }) => [value, firstAt]));
}

export async function loadReleaseTotals(db: Db, project: string, environment: string): Promise<ReleaseTotals> {
  const items = (await selectReleases(db, project, environment)).reverse();
  const positions: ReleaseTotals["positions"] = new Map();
  let previous: string | undefined;
  for (const [index, { value }] of items.entries()) {
    if (value === UNSET_LABEL) continue;
    positions.set(value, { index, previous });
    previous = value;
  }
  return { items, positions };
}

/** Counts the answers with the attributes of `filter` in each release that has any, oldest first. */
export async function countFilteredReleases(
  db: Db,
  filter: AttributeFilter & { project: string; environment: string },
): Promise<ReleaseTotal[]> {
  const rows = await countAnswersByDimension(db, filter, ["release"]);
  return rows.map(({ release, answers }) => ({ value: release, answers }));
}

/** Pairs each of `totals` with a group's count in that release. `rows` are the group's counts in one environment. */
export function listReleaseRates(rows: FixGroupCount[], totals: ReleaseTotal[]): ReleaseRate[] {
  const countsByRelease = new Map(rows.map(({ release, answers }) => [release, answers]));
  return totals.map(({ value, answers }) => ({
    release: convertUnsetToNull(value),
    answers: countsByRelease.get(value) ?? 0,
    of: answers,
  }));
}

/**
 * Lists the rates of the releases in `rows`, and of the release before each. No other release can be part of an onset,
 * and a project may have thousands.
 */
export function listOnsetRates(rows: FixGroupCount[], { items, positions }: ReleaseTotals): ReleaseRate[] {
  const releases = new Set(rows.flatMap(({ release }) => [release, positions.get(release)?.previous ?? release]));
  const indexes = [...releases].flatMap((release) => positions.get(release)?.index ?? []).sort((a, b) => a - b);
  return listReleaseRates(
    rows,
    indexes.map((index) => items[index]!),
  );
}
