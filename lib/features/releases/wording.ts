import type { Interval } from "@/lib/shared/stats/intervals";
import { formatNumber } from "@/lib/shared/text/format";
import { UNSET_LABEL, shortenLabelValue } from "@/lib/shared/text/labels";
import type { Sides, TestedCause } from "./verdicts";

/** As they read inside a sentence. */
export const SUBJECT_NAMES: Record<TestedCause | "thumbs_down", string> = {
  missing_context: "missing context",
  mismatch: "wrong or stale chunks",
  unsupported: "unsupported claims",
  instruction: "broken instructions",
  route: "wrong routes",
  error: "pipeline errors",
  undetermined: "undetermined answers",
  thumbs_down: "thumbs-down",
};

const listFormatter = new Intl.ListFormat("en-GB");

export function formatList(items: string[]): string {
  return listFormatter.format(items);
}

export function capitalizeFirst(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function formatReleaseLabel(release: string): string {
  if (release === UNSET_LABEL) return "the unnamed release";
  return shortenLabelValue(release, 32);
}

export function formatSignedChange(change: number): string {
  const magnitude = Math.abs(change).toFixed(1);
  return magnitude === "0.0" ? magnitude : `${change > 0 ? "+" : "−"}${magnitude}`;
}

export function formatIntervalRange(
  { low, high }: Interval,
  formatBound = (bound: number): string => bound.toFixed(1),
): string {
  return `${formatBound(low)} to ${formatBound(high)}`;
}

export function formatExtraAnswers({ baseline, candidate }: Sides<number>, names: Sides<string>): string {
  if (baseline === candidate) return `${formatNumber(candidate)} more answers of each release`;
  const first = `${formatNumber(candidate)} more answers of ${formatReleaseLabel(names.candidate)}`;
  return baseline ? `${first} and ${formatNumber(baseline)} of ${formatReleaseLabel(names.baseline)}` : first;
}
