import { isNotNull, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import type { ModelUsage, PartReference } from "@/lib/assembly/answer";
import { getDocumentKey, KEY_LENGTH } from "@/lib/assembly/chunk-keys";
import type { FindingBasis, Cause, Diagnosis, CheckOutcome } from "@/lib/diagnosis/diagnosis";
import type { VoteScope } from "@/lib/ingest/scores/score-scope";
import type { Rating } from "@/lib/shared/feedback";
import type { UNSET_LABEL } from "@/lib/shared/text/labels";
import type { UNDIAGNOSED } from "@/lib/pipeline/views/filter";
import { UNKNOWN_AMOUNT } from "@/lib/pipeline/views/cost";
import type { Lookup } from "@/lib/diagnosis/lookup";
import { boolean, bytes, index, integer, json, packedJson, primaryKey, table, text } from "../columns";

/** The filterable columns. `answers` and `counts` share them, so one condition serves a list and its count. */
const dimensions = {
  project: text().notNull(),
  environment: text().notNull(),
  release: text().notNull(),
  route: text().notNull(),
  promptVersion: text().notNull(),
  model: text().notNull(),
  cause: text().$type<Cause | typeof UNDIAGNOSED>().notNull(),
  /** The cause from the answer alone, and the result of `formatCheckerId` for the checker that found it. */
  measured: text().$type<Cause | typeof UNDIAGNOSED>().notNull(),
  checker: text().notNull(),
  /**
   * The lexical checker's cause. The model pass does not overwrite it, so all answers can be counted by one checker.
   */
  wordCause: text().$type<Cause | typeof UNDIAGNOSED>().notNull(),
  /**
   * Whether the answer has human feedback (a complaint, comment or review), which raises its priority in the model
   * queue. A dimension has the name of its filter parameter in the API.
   */
  heard: boolean().notNull(),
  outcome: text().$type<CheckOutcome | typeof UNSET_LABEL>().notNull(),
  rating: text().$type<Rating | typeof UNSET_LABEL>().notNull(),
  flagged: boolean().notNull(),
  reviewed: boolean().notNull(),
};
export type Dimension = keyof typeof dimensions;
export const DIMENSIONS = Object.keys(dimensions) as Dimension[];

/**
 * An answer's sort key in the blind sample: a hash of `at`. Squaring stops evenly spaced timestamps from giving evenly
 * spaced hashes.
 */
export function computeSampleHash(at: SQLWrapper): SQL {
  const mixed = sql`((${at} % 2147483647 * 1103515245 + 12345) % 2147483647)`;
  return sql`(${mixed} * ${mixed} % 2147483647)`;
}

/**
 * True if the sample hash is below 2^25 (1/64 of rows). The partial index covers only these, which suffices for a large
 * store and keeps writes cheap.
 */
export const isInSampleIndex = (at: SQLWrapper): SQL => sql`${computeSampleHash(at)} < 33554432`;

/** SQL expression for the document key, which is a prefix of `chunkKey`. */
export const buildDocumentKeySql = (chunkKey: SQLWrapper): SQL<string> =>
  sql`substr(${chunkKey}, 1, ${sql.raw(String(KEY_LENGTH.document))})`;

/** SQL condition: the answer has a cause, an outcome other than `checked`, a review or a thumbs-down. */
export const isAtypical = (table: Record<"cause" | "outcome" | "reviewed" | "rating", SQLWrapper>): SQL =>
  sql`(${table.cause} <> 'none' or ${table.outcome} <> 'checked' or ${table.reviewed} or ${table.rating} = 'down')`;

/** The input from which one of a trace's several answers is assembled. */
export interface AnswerSource extends PartReference {
  /** The fragments that contain its spans, their ancestors, their log records and its scores. */
  fragmentSeqs: number[];
}

/** A narrow row for lists. The answer itself is assembled from its fragments when it is opened. */
export const answers = table(
  "answers",
  {
    traceId: text().notNull(),
    id: text().notNull(),
    /**
     * The start time in microseconds, incremented until unique. It is the sort key and cursor of lists, and the row id
     * in `search`.
     */
    at: integer().notNull(),
    ...dimensions,
    /** The last fragment that it was assembled from, and the version of the code that did so. */
    revision: integer().notNull(),
    version: integer().notNull(),
    question: text(),
    sessionId: text(),
    userId: text(),
    /**
     * Whether the answer has ground truth (gold chunks or an expected route), against which the pipeline's graders can
     * be evaluated.
     */
    hasGroundTruth: boolean("gold").notNull(),
    /** Whether the answer is in a secondary project of its trace. See `findSecondaryProjects`. */
    isSecondary: boolean("guest").notNull(),
    basis: text().$type<FindingBasis>(),
    reason: text(),
    comment: text(),
    /** The result of `isPlainRefusal` for the working diagnosis. */
    isPlainRefusal: boolean().notNull().default(false),
    /** The id of the answer's fix group. */
    fix: text(),
    faultyChunkKey: text("blamed"),
    /** The key of the chunk that the look-up quotes and that the answer did not retrieve. */
    quoted: text(),
    /** The usage of each chunk, as encoded by `packChunkUsage`. */
    uses: bytes().notNull(),
    lookup: json().$type<Lookup | null>(),
    /** The measured diagnosis: from the answer alone. */
    diagnosis: packedJson().$type<Diagnosis | null>(),
    /** The span that keeps `id` stable across analyses. Null in a row of 0.1.0, until its trace is analysed again. */
    anchorSpanId: text(),
    voteScope: json().$type<VoteScope | null>(),
    /** A hash of the comments and the review note in its row of `search`. Null if it has none. */
    commentsHash: text(),
    durationUs: integer().notNull().default(UNKNOWN_AMOUNT),
    /** In nanodollars. `usage` is stored so that a change of prices needs no new analysis. */
    cost: integer().notNull().default(UNKNOWN_AMOUNT),
    usage: json()
      .$type<ModelUsage[]>()
      .notNull()
      .default(sql`'[]'`),
    /** The tokens of the attribute rollups that count this answer. Null if there is none. */
    rollupTokens: json().$type<string[] | null>(),
    /** A hash of the inputs of its analysis. This and `source` are null for the only answer of a trace. */
    inputDigest: text(),
    source: json().$type<AnswerSource | null>(),
  },
  (t) => [
    primaryKey({ columns: [t.traceId, t.id] }),
    index("answers_at").on(t.at),
    // Covers every dimension, so that a filter with no index of its own reads no row that it rejects.
    index("answers_project").on(t.project, t.at, ...DIMENSIONS.slice(1).map((name) => t[name])),
    // SQLite reads each row to test a bare flag, unless the index holds it too.
    index("answers_flagged")
      .on(t.project, t.reviewed, t.at, t.flagged)
      .where(sql`${t.flagged}`),
    index("answers_reviewed")
      .on(t.project, t.at, t.reviewed)
      .where(sql`${t.reviewed}`),
    index("answers_lot").on(t.project, t.environment, t.release, t.at).where(isInSampleIndex(t.at)),
    index("answers_fix").on(t.project, t.fix, t.at).where(isNotNull(t.fix)),
    index("answers_fix_counts")
      .on(t.project, t.fix, t.environment, t.release, t.at, t.reviewed, t.userId, t.rollupTokens)
      .where(isNotNull(t.fix)),
    index("answers_fix_user")
      .on(t.project, t.userId, t.fix, t.environment, t.release, t.at, t.reviewed)
      .where(sql`${t.fix} is not null and ${t.userId} is not null`),
    index("answers_blamed")
      .on(t.project, buildDocumentKeySql(t.faultyChunkKey), t.at, t.faultyChunkKey)
      .where(isNotNull(t.faultyChunkKey)),
    index("answers_quoted").on(t.project, t.quoted).where(isNotNull(t.quoted)),
    index("answers_down")
      .on(t.project, t.at, t.reviewed)
      .where(sql`${t.rating} = 'down'`),
    index("answers_gold")
      .on(t.project, t.at)
      .where(sql`${t.hasGroundTruth}`),
    index("answers_cause")
      .on(t.project, t.cause, t.at)
      .where(sql`${t.cause} <> 'none'`),
    index("answers_release").on(t.project, t.release, t.at, t.environment),
    index("answers_user").on(t.project, t.userId, t.at).where(isNotNull(t.userId)),
    index("answers_session").on(t.project, t.sessionId, t.at).where(isNotNull(t.sessionId)),
    // These have the labels too, because a label often correlates with the amount: a scan may skip most entries.
    index("answers_duration").on(t.project, t.durationUs, t.at, t.environment, t.route, t.promptVersion, t.model),
    index("answers_cost").on(t.project, t.cost, t.at, t.environment, t.route, t.promptVersion, t.model),
    // These answers are rare, and failures and refusals are often the fastest and cheapest, which come last above.
    index("answers_atypical_duration")
      .on(t.project, t.durationUs, t.at, t.cause, t.outcome, t.reviewed, t.rating)
      .where(isAtypical(t)),
    index("answers_atypical_cost")
      .on(t.project, t.cost, t.at, t.cause, t.outcome, t.reviewed, t.rating)
      .where(isAtypical(t)),
  ],
);

/** The redundant second condition lets the planner use the partial index `answers_cause`. */
export const hasCause = (cause: Cause | typeof UNDIAGNOSED): SQL =>
  sql`${answers.cause} = ${cause} and ${answers.cause} <> 'none'`;

/** SQL condition: the faulty chunk is in the document of `key`. Written to match the index `answers_blamed`. */
export const hasFaultyDocument = (key: string): SQL =>
  sql`${buildDocumentKeySql(answers.faultyChunkKey)} = ${getDocumentKey(key)} and ${isNotNull(answers.faultyChunkKey)}`;

export const COUNT_KEY = [
  "rollup",
  "day",
  ...new Set(["project", "release", ...DIMENSIONS] as const),
  "expired",
] as const;

/** Answers counted by their dimensions, at each level of detail in `ROLLUPS`. */
export const counts = table(
  "counts",
  {
    rollup: text().notNull(),
    /** A UTC day. This and the labels are empty in a rollup that leaves them out. */
    day: text().notNull(),
    ...dimensions,
    /** Retention has deleted these answers. */
    expired: boolean().notNull(),
    answers: integer().notNull(),
    /** Bounds on the `at` of every answer that was ever counted in this row. */
    firstAt: integer().notNull(),
    lastAt: integer().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.rollup, ...COUNT_KEY.slice(1).map((name) => t[name])] }),
    index("counts_labels").on(t.rollup, t.route, t.promptVersion, t.model, t.project, t.day, t.release),
  ],
);
