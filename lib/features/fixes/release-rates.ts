import { computeWilsonInterval } from "@/lib/shared/stats/intervals";
import { createProportion, estimateDifference } from "@/lib/shared/stats/proportions";
import type { FixGroup } from "./responses";

/** A group's answer count in one release, and the count of all of that release's answers. */
export type ReleaseRate = FixGroup["releases"][number];

/** High, because every release of every group is tested. */
const CONFIDENCE = 0.99;

/** The lower bound of the rise in the rate. It is positive if the rise is significant. */
function computeMinRise(baseline: ReleaseRate, candidate: ReleaseRate): number {
  const [before, after] = [baseline, candidate].map(({ answers, of }) => createProportion(answers, of));
  return estimateDifference(before!, after!, CONFIDENCE).low;
}

/**
 * Finds the consecutive releases with the most significant rise. If no rise is significant, the candidate is the first
 * release with an answer. `rates` is ordered oldest first.
 */
export function findOnset(rates: ReleaseRate[]): { baseline: ReleaseRate; candidate: ReleaseRate } | undefined {
  const named = rates.filter(({ release }) => release !== null);
  const pairs = named.slice(1).map((candidate, index) => ({ baseline: named[index]!, candidate }));
  let onset = pairs[named.findIndex(({ answers }) => answers > 0) - 1];
  let largestMinRise = 0;
  for (const pair of pairs) {
    const { baseline, candidate } = pair;
    // This is at least `minRise`, and costs far less to compute.
    const baselineHigh = computeWilsonInterval(baseline.answers, baseline.of, CONFIDENCE).high;
    if (candidate.answers / candidate.of - baselineHigh <= largestMinRise) continue;
    const minRise = computeMinRise(baseline, candidate);
    if (minRise > largestMinRise) [onset, largestMinRise] = [pair, minRise];
  }
  return onset;
}

/** Whether the group occurred before its onset too, and `release` comes after the onset and is back at that rate. */
export function isAtBackgroundRate(rates: ReleaseRate[], release: string): boolean {
  const onset = findOnset(rates);
  const index = rates.findIndex((rate) => rate.release === release);
  if (!onset?.baseline.answers || index <= rates.indexOf(onset.candidate)) return false;
  return computeMinRise(onset.baseline, rates[index]!) <= 0;
}
