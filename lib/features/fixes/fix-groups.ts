import type { Db } from "@/db/db";
import { selectFixedGroups, selectFixOwners, selectLatestFixes, type FixScope, type FixGroupCount } from "@/db/fixes";
import { sumBy } from "@/lib/shared/stats/summaries";
import { formatIsoTime } from "@/lib/shared/text/format";
import { convertUnsetToNull, hasAttributeFilter, pickAttributeFilter } from "@/lib/pipeline/views/filter";
import { countFailures, HISTORY_DAYS, type GroupDescription } from "./count-failures";
import { describeGroup } from "./describe-fix";
import { findDocumentRegression, findReleaseRegression } from "./find-regression";
import { findOnset } from "./release-rates";
import {
  countFilteredReleases,
  listOnsetRates,
  listReleaseRates,
  loadReleaseStartTimes,
  loadReleaseTotals,
} from "./release-totals";
import { MAX_GROUP_RELEASES, type FixGroup } from "./responses";

export const FIX_STATES = ["open", "reopened", "fixed"] as const;
export type FixState = (typeof FIX_STATES)[number];

export interface FixQuery extends Omit<FixScope, "cause" | "timestamps" | "rollupToken"> {
  /** All, if left out. */
  states?: FixState[];
  offset?: number;
  limit?: number;
  /** The maximum length of each group's `releases`. */
  releaseLimit?: number;
}

const PARTS_SAMPLE_SIZE = 40;

async function loadDescription(db: Db, scope: FixScope): Promise<GroupDescription | undefined> {
  const fixes = await selectLatestFixes(db, scope, PARTS_SAMPLE_SIZE);
  return fixes[0] && { cause: fixes[0].cause, kind: fixes[0].kind, ...describeGroup(fixes) };
}

function memoizeByEnvironment<T>(load: (environment: string) => T): (environment: string) => T {
  const results = new Map<string, T>();
  return (environment) => results.getOrInsertComputed(environment, load);
}

const sumAnswers = (rows: FixGroupCount[]): number => sumBy(rows, ({ answers }) => answers);

/**
 * A project's groups, ranked by answers plus users, with reopened ones first. `counts` is of all, by state. A user,
 * session or metadata filter selects the groups and their counts, and changes no group's title, history or state.
 */
export async function buildFixGroups(
  db: Db,
  { states, offset = 0, limit = 50, releaseLimit = MAX_GROUP_RELEASES, ...scope }: FixQuery,
): Promise<{ items: FixGroup[]; counts: Record<FixState, number> }> {
  const { project, environment, release, fix: groupId } = scope;
  const unfilteredScope = { project, environment, release, fix: groupId };
  const isFiltered = hasAttributeFilter(scope);
  const failures = await countFailures(db, scope);
  const unfilteredFailures = isFiltered ? await countFailures(db, unfilteredScope) : failures;
  const { countsByGroup: historyByGroup, descriptions } = unfilteredFailures;
  const loadTotals = memoizeByEnvironment((name) => loadReleaseTotals(db, project, name));
  const loadFilteredTotals = memoizeByEnvironment((name) =>
    countFilteredReleases(db, { ...pickAttributeFilter(scope), project, environment: name }),
  );

  const fixedGroups = await selectFixedGroups(db, project);
  const releaseStartTimes = fixedGroups.size > 0 ? await loadReleaseStartTimes(db, project) : new Map<string, number>();
  const regressions = new Map<string, FixGroupCount | undefined>();
  for (const [id, fixed] of fixedGroups) {
    const rows = historyByGroup.get(id) ?? [];
    const regression = await findReleaseRegression(rows, fixed, releaseStartTimes, loadTotals);
    regressions.set(id, regression ?? (await findDocumentRegression(db, rows, fixed)));
  }

  const counts = { open: 0, reopened: 0, fixed: 0 };
  const ranked = [...failures.countsByGroup].flatMap(([id, rows]) => {
    const scopedRows = rows.filter((row) => (release ?? row.release) === row.release);
    if (scopedRows.length === 0) return [];
    const users = failures.usersByGroup.get(id) ?? 0;
    const regression = regressions.get(id);
    const state: FixState = regression ? "reopened" : fixedGroups.has(id) ? "fixed" : "open";
    counts[state]++;
    // An answer that names no user counts as one more.
    const rank = users + sumBy(scopedRows, ({ answers, withUser }) => 2 * answers - withUser);
    const group = { id, rows, scopedRows, users, regression, state, rank };
    return !states || states.includes(state) ? group : [];
  });
  ranked.sort((a, b) => Number(!a.regression) - Number(!b.regression) || b.rank - a.rank || (a.id < b.id ? -1 : 1));

  const owners = await selectFixOwners(db, project);
  const items: FixGroup[] = [];
  for (const { id, rows, scopedRows, users, regression, state } of ranked.slice(offset, offset + limit)) {
    const description = descriptions.get(id) ?? (await loadDescription(db, { ...unfilteredScope, fix: id }));
    if (!description) continue;
    descriptions.set(id, description);
    // The unfiltered counts may come from the cache, and be older than the group.
    const history = historyByGroup.get(id) ?? rows;
    const rowsByEnvironment = [...Map.groupBy(rows, (row) => row.environment)];
    const [mainEnvironment, mainRows] = rowsByEnvironment.sort(([, a], [, b]) => sumAnswers(b) - sumAnswers(a))[0]!;
    const totals = await loadTotals(mainEnvironment);
    const mainHistory = history.filter((row) => row.environment === mainEnvironment);
    const onset = findOnset(listOnsetRates(mainHistory, totals));
    const shownTotals = isFiltered ? await loadFilteredTotals(mainEnvironment) : totals.items;
    const firstRow = history.reduce((first, row) => (row.firstAt < first.firstAt ? row : first));
    const lastAt = [...history, ...rows].reduce((latest, row) => Math.max(latest, row.lastAt), 0);
    const fixed = fixedGroups.get(id);
    items.push({
      id,
      ...description,
      answers: sumAnswers(scopedRows),
      users,
      reviewed: sumBy(scopedRows, (row) => row.reviewed),
      firstSeen: formatIsoTime(firstRow.firstAt),
      lastSeen: formatIsoTime(lastAt),
      began: convertUnsetToNull(firstRow.release),
      onset: onset ? { baseline: onset.baseline.release!, candidate: onset.candidate.release! } : null,
      environment: convertUnsetToNull(mainEnvironment),
      releases: listReleaseRates(mainRows, shownTotals.slice(-releaseLimit)),
      days: failures.daysByGroup.get(id) ?? Array<number>(HISTORY_DAYS).fill(0),
      state,
      owner: owners.get(id) ?? null,
      fixed: fixed ? { time: new Date(fixed.at).toISOString(), actor: fixed.actor } : null,
      reopenedIn: regression ? convertUnsetToNull(regression.release) : null,
    });
  }
  return { items, counts };
}
