import type { Db } from "@/db/db";
import { selectLatestFixes, type FixedGroupRow, type FixGroupCount } from "@/db/fixes";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import { isAtBackgroundRate } from "./release-rates";
import { listOnsetRates, type ReleaseTotals } from "./release-totals";

/**
 * Finds new answers that reopen a fixed group: those of a release later than every release that had the failure, unless
 * they are no more frequent than before the group's onset. `rows` are all counts of the group.
 */
export async function findReleaseRegression(
  rows: FixGroupCount[],
  fixed: FixedGroupRow,
  releaseStartTimes: Map<string, number>,
  loadTotals: (environment: string) => Promise<ReleaseTotals>,
): Promise<FixGroupCount | undefined> {
  const getStartTime = ({ release }: FixGroupCount): number => releaseStartTimes.get(release)!;
  const laterRows = rows
    .filter(
      (row) => row.lastAt > fixed.answerAt && (row.release === UNSET_LABEL || getStartTime(row) > fixed.releaseAt),
    )
    .sort((a, b) => getStartTime(a) - getStartTime(b));
  for (const row of laterRows) {
    const environmentRows = rows.filter(({ environment }) => environment === row.environment);
    if (!isAtBackgroundRate(listOnsetRates(environmentRows, await loadTotals(row.environment)), row.release))
      return row;
  }
  return undefined;
}

/** A change to the documents needs no release. It has a grace period of one hour to reach the index. */
const DOCUMENT_FIXES = { kinds: ["document", "complaints", "topic", "passage"], graceMs: 3_600_000 };

export async function findDocumentRegression(
  db: Db,
  rows: FixGroupCount[],
  { project, id, at, answerAt }: FixedGroupRow,
): Promise<FixGroupCount | undefined> {
  const laterRow = rows.find(({ lastAt }) => lastAt > Math.max(answerAt, (at + DOCUMENT_FIXES.graceMs) * 1000));
  const [fix] = laterRow ? await selectLatestFixes(db, { project, fix: id }, 1) : [];
  return fix && DOCUMENT_FIXES.kinds.includes(fix.kind) ? laterRow : undefined;
}
