import type { LabelKey } from "@/lib/shared/text/labels";
import type { AttributeFilter } from "@/lib/pipeline/views/filter";
import { bytes, index, integer, json, primaryKey, table, text } from "../columns";

export const USAGE_KEY = [
  "rollup",
  "project",
  "environment",
  "day",
  "release",
  "promptVersion",
  "route",
  "model",
  "bucket",
] as const;

/** A histogram of durations, with the sums of costs. Like `counts`, it includes answers deleted by retention. */
export const usageCounts = table(
  "usage_counts",
  {
    rollup: text().notNull(),
    project: text().notNull(),
    environment: text().notNull(),
    /** A UTC day. This and the labels are empty in a rollup that omits them. */
    day: text().notNull(),
    release: text().notNull(),
    promptVersion: text().notNull(),
    route: text().notNull(),
    model: text().notNull(),
    /** The result of `getDurationBucket`. */
    bucket: integer().notNull(),
    /** `timed` answers have a duration, and `durationUs` is its sum. */
    timed: integer().notNull(),
    durationUs: integer().notNull(),
    /** `priced` answers have a cost, and `cost` is its sum in nanodollars. */
    priced: integer().notNull(),
    cost: integer().notNull(),
  },
  (t) => [primaryKey({ columns: [t.rollup, ...USAGE_KEY.slice(1).map((name) => t[name])] })],
);

/** The users, sessions and metadata values that have their own rollups. */
export const attributeRollups = table(
  "attribute_rollups",
  {
    project: text().notNull(),
    /** The result of `listAttributeTokens`. */
    token: text().notNull(),
    /** The attribute, and the `at` below which its answers may be uncounted. Null once the rollups are complete. */
    backfill: json().$type<{ filter: AttributeFilter; before?: number } | null>(),
  },
  (t) => [primaryKey({ columns: [t.project, t.token] })],
);

/** The usage counts of each document and chunk in the answers of an attribute in `attribute_rollups`. */
export const attributeChunkUsage = table(
  "attribute_chunk_usage",
  {
    project: text().notNull(),
    token: text().notNull(),
    key: text().notNull(),
    retrieved: integer().notNull(),
    shown: integer().notNull(),
    used: integer().notNull(),
    blamed: integer().notNull(),
  },
  (t) => [primaryKey({ columns: [t.project, t.token, t.key] })],
);

/** One row for each value of a label, indexed so that the latest or most frequent values are read without a scan. */
export const labelCounts = table(
  "label_counts",
  {
    project: text().notNull(),
    /** Empty in the row that counts all environments. */
    environment: text().notNull(),
    label: text().$type<LabelKey>().notNull(),
    value: text().notNull(),
    answers: integer().notNull(),
    firstAt: integer().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.project, t.environment, t.label, t.value] }),
    // These have `value` too, so that a search reads no row that it rejects.
    index("label_counts_answers").on(t.project, t.environment, t.label, t.answers, t.firstAt, t.value),
    index("label_counts_first_at").on(t.project, t.environment, t.label, t.firstAt, t.value),
  ],
);

/** Changes of counters that are committed and not yet applied. Always empty on SQLite. See `db/counters.ts`. */
export const counterDeltas = table("counter_deltas", {
  /** At most a millisecond before its transaction began, in microseconds. */
  startedAt: integer().primaryKey(),
  changes: bytes().notNull(),
});
