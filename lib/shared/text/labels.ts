import { foldCase } from "./fold-case";
import { truncateMiddle } from "./format";

/** The filter value for a label that was not recorded. An empty parameter cannot be used, because it means "any". */
export const UNSET_LABEL = "(none)";

/** The keys and display names of the labels that an application sets on its answers. */
export const LABELS = [
  { key: "route", name: "Route" },
  { key: "promptVersion", name: "Prompt version" },
  { key: "model", name: "Model" },
  { key: "release", name: "Release" },
  { key: "environment", name: "Environment" },
] as const;
export type LabelKey = (typeof LABELS)[number]["key"];

export function formatLabelValue(value: string | null): string {
  return value === null || value === UNSET_LABEL ? "Not recorded" : value;
}

/** Whether `value`, or its display name, contains `search` in any case. */
export function matchesLabelSearch(value: string, search: string): boolean {
  return [value, formatLabelValue(value)].some((text) => foldCase(text).includes(foldCase(search)));
}

/** Like `formatLabelValue`, in at most `maxLength` characters. A commit id is abbreviated as Git does. */
export function shortenLabelValue(value: string | null, maxLength: number): string {
  const text = formatLabelValue(value);
  return /^(?:[\da-f]{40}|[\da-f]{64})$/.test(text) ? text.slice(0, 8) : truncateMiddle(text, maxLength);
}

/** Releases and prompt versions succeed each other, so the latest matter most. Other labels are ranked by frequency. */
export const isVersionLabel = (label: string): boolean => label === "release" || label === "promptVersion";
