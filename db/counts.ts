import {
  and,
  count,
  eq,
  getTableColumns,
  gte,
  inArray,
  like,
  lt,
  max,
  min,
  ne,
  or,
  sql,
  sum,
  type SQL,
  type Column,
} from "drizzle-orm";
import { EVAL_ENVIRONMENT } from "@/lib/assembly/eval-trace";
import { MODEL_CHECKER } from "@/lib/diagnosis/checker-id";
import type { AnswerChunkUsage } from "@/lib/diagnosis/chunk-usage";
import { formatIsoTime } from "@/lib/shared/text/format";
import type { LabelKey } from "@/lib/shared/text/labels";
import type { ScopedFilter } from "@/lib/pipeline/views/filter";
import { changeAttributeChunkUsage } from "./attribute-chunk-usage";
import { matchesAttributes } from "./attribute-filter";
import {
  findRollup,
  groupByRollups,
  selectUsableRollups,
  type Rollup,
  type RollupColumn,
  type RollupMembership,
} from "./attribute-rollups";
import { createCounterWrite } from "./counters";
import { createBulkInsert, buildExcludedValue, buildUpsertFirstAt, type Db } from "./db";
import { fetchRows } from "./fetch-rows";
import { changeLabelCounts } from "./label-counts";
import { COUNT_KEY, counts, DIMENSIONS, answers, type Dimension } from "./schema";
import { changeUsageCounts } from "./usage-counts";

const LABELS = ["route", "promptVersion", "model"] as const;
/**
 * The columns that each rollup omits, smallest rollup first. A query reads the first rollup that has every column it
 * needs.
 */
const ROLLUPS = Object.entries<readonly RollupColumn[]>({
  project: ["day", "release", ...LABELS],
  model: ["day", "release", "route", "promptVersion"],
  route: ["day", "release", "promptVersion", "model"],
  promptVersion: ["day", "release", "route", "model"],
  release: ["day", ...LABELS],
  day: ["release", ...LABELS],
  "release+labels": ["day"],
  "day+release": LABELS,
  "day+release+labels": [],
});

/** The name of the local model matches the ids of all its versions. */
function matchesModelChecker(column: Column): SQL | undefined {
  return or(eq(column, MODEL_CHECKER), like(column, `${MODEL_CHECKER}:%`));
}

export function matchesOneOf(table: Record<LabelKey, Column>, { oneOf }: ScopedFilter): SQL | undefined {
  return oneOf && inArray(table[oneOf.label], oneOf.values);
}

/** SQL condition on `answers`. */
export function matchesDateRange({ from, to }: ScopedFilter): SQL | undefined {
  return and(
    from ? gte(answers.at, Date.parse(from) * 1000) : undefined,
    to ? lt(answers.at, Date.parse(to) * 1000) : undefined,
  );
}

export function matchesDimensions(table: typeof answers | typeof counts, filter: ScopedFilter): SQL | undefined {
  const liveOnly = filter.environment === undefined && !filter.traceId && !filter.withEvals;
  return and(
    liveOnly ? ne(table.environment, EVAL_ENVIRONMENT) : undefined,
    filter.projects && inArray(table.project, filter.projects),
    matchesOneOf(table, filter),
    ...DIMENSIONS.map((name) => {
      if (filter[name] === undefined) return undefined;
      return name === "checker" && filter.checker === MODEL_CHECKER
        ? matchesModelChecker(table.checker)
        : eq(table[name], filter[name]);
    }),
  );
}

const upsertCounts = createBulkInsert(counts, (insert) =>
  insert.onConflictDoUpdate({
    target: COUNT_KEY.map((name) => counts[name]),
    set: {
      answers: sql`${counts.answers} + ${buildExcludedValue(counts.answers)}`,
      firstAt: buildUpsertFirstAt(counts),
      lastAt: sql`case when ${counts.lastAt} > ${buildExcludedValue(counts.lastAt)} then ${counts.lastAt} else ${buildExcludedValue(counts.lastAt)} end`,
    },
  }),
);

type CountRow = typeof counts.$inferSelect;
export type AnswerDimensions = Pick<typeof answers.$inferSelect, Dimension | "at"> & { expired?: true };
export type CountedAnswer = AnswerDimensions &
  Pick<typeof answers.$inferSelect, "durationUs" | "cost"> &
  RollupMembership &
  AnswerChunkUsage;

/** Merges the `rows` that share a key. Mutates the first row of each key. */
function mergeCounts(rows: CountRow[]): CountRow[] {
  const countsByKey = new Map<string, CountRow>();
  for (const row of rows) {
    const key = JSON.stringify(COUNT_KEY.map((name) => row[name]));
    const existing = countsByKey.get(key);
    if (existing) {
      existing.answers += row.answers;
      existing.firstAt = Math.min(existing.firstAt, row.firstAt);
      existing.lastAt = Math.max(existing.lastAt, row.lastAt);
    } else countsByKey.set(key, row);
  }
  return [...countsByKey.values()];
}

function buildCountRow(row: CountedAnswer, answerCount: number): CountRow {
  const day = formatIsoTime(row.at).slice(0, 10);
  const dimensions = Object.fromEntries(DIMENSIONS.map((name) => [name, row[name]])) as Pick<CountRow, Dimension>;
  return {
    ...dimensions,
    rollup: "",
    day,
    expired: row.expired ?? false,
    answers: answerCount,
    firstAt: row.at,
    lastAt: row.at,
  };
}

const COUNTED_FIELDS = [
  ...DIMENSIONS,
  "at",
  "expired",
  "durationUs",
  "cost",
  "rollupTokens",
  "uses",
  "faultyChunkKey",
] as const;

function pickCountedFields(row: CountedAnswer): CountedAnswer {
  return Object.fromEntries(COUNTED_FIELDS.map((name) => [name, row[name]])) as unknown as CountedAnswer;
}

const applyCountChanges = createCounterWrite<{ added: CountedAnswer[]; removed: CountedAnswer[] }>("counts", {
  compact: (_, { added, removed }) => ({
    added: added.map(pickCountedFields),
    removed: removed.map(pickCountedFields),
  }),
  async apply(db, batches) {
    const [added, removed] = [batches.flatMap((batch) => batch.added), batches.flatMap((batch) => batch.removed)];
    const groups = groupByRollups(ROLLUPS, added, removed).map((group) => ({
      ...group,
      changes: mergeCounts([
        ...group.added.map((row) => buildCountRow(row, 1)),
        ...group.removed.map((row) => buildCountRow(row, -1)),
      ]),
    }));
    const rows = groups.flatMap(({ rollups, changes }) =>
      rollups.flatMap(([rollup, omittedColumns]) => {
        const emptyColumns = Object.fromEntries(omittedColumns.map((name) => [name, ""]));
        return mergeCounts(changes.map((change) => ({ ...change, ...emptyColumns, rollup })));
      }),
    );
    await upsertCounts(db, rows);
    await changeLabelCounts(db, groups[0]!.changes);
    await changeUsageCounts(db, added, removed);
    for (const group of groups.slice(1)) await changeAttributeChunkUsage(db, group.token, group.added, group.removed);
  },
});

/** Updates every rollup, with one write per count row regardless of how many answers share it. */
export async function changeCounts(db: Db, added: CountedAnswer[], removed: CountedAnswer[]): Promise<void> {
  await applyCountChanges(db, { added, removed });
}

type CountFilter = ScopedFilter & { expired?: false };

function matchesCounts(filter: CountFilter, [rollup, omittedColumns]: Rollup): SQL | undefined {
  const { from, to } = filter;
  return and(
    eq(counts.rollup, rollup),
    ...omittedColumns.map((name) => eq(counts[name], "")),
    from ? gte(counts.day, from) : undefined,
    to ? lt(counts.day, to) : undefined,
    ne(counts.answers, 0),
    filter.expired === false ? eq(counts.expired, false) : undefined,
    matchesDimensions(counts, filter),
  );
}

export type DimensionCount<K extends Dimension | "day"> = Pick<CountRow, K | "answers" | "firstAt" | "lastAt">;

/** The expressions that queries group `answers` by. `day` is the number of the UTC day. */
export const GROUPING_COLUMNS = {
  ...getTableColumns(answers),
  day: sql`${answers.at} / 86400000000`,
  // The planner would otherwise scan the whole index of releases to avoid a sort.
  release: sql<string>`${answers.release} || ''`,
};

/** SQL condition on `answers` for a `filter` that has an attribute, written so that the attribute's index is used. */
export async function matchesAttributeScope(db: Db, filter: ScopedFilter): Promise<SQL | undefined> {
  const bounds = await countRollupRows(db, { ...filter, oneOf: undefined, expired: false }, ["project"]);
  const timeRange = { firstAt: bounds[0]?.firstAt ?? 0, lastAt: Math.max(0, ...bounds.map(({ lastAt }) => lastAt)) };
  return and(
    // With a time range, the planner may prefer the index of the project to that of a user or a session.
    matchesAttributes(filter, filter.userId || filter.sessionId ? undefined : timeRange),
    // The indexes of the attributes start with the project. `is true` stops the planner from choosing another.
    inArray(
      answers.project,
      bounds.map(({ project }) => project),
    ),
    sql`(${and(matchesDimensions(answers, filter), matchesDateRange(filter), sql`true`)}) is true`,
  );
}

/** Counts the rows of `answers`. Its cost grows with the number of matches. */
async function countAnswerRows<K extends Dimension | "day">(
  db: Db,
  filter: ScopedFilter,
  groupBy: K[],
): Promise<DimensionCount<K>[]> {
  const rows = await db
    .select({
      ...Object.fromEntries(groupBy.map((name) => [name, GROUPING_COLUMNS[name]])),
      answers: count(),
      firstAt: min(answers.at),
      lastAt: max(answers.at),
    })
    .from(answers)
    .where(await matchesAttributeScope(db, filter))
    .groupBy(...groupBy.map((name) => sql`${GROUPING_COLUMNS[name]}`))
    .orderBy(min(answers.at));
  return rows
    .filter((row) => row.answers)
    .map((row) =>
      "day" in row ? { ...row, day: formatIsoTime(row.firstAt!).slice(0, 10) } : row,
    ) as DimensionCount<K>[];
}

/**
 * Counts the answers that match `filter` for each combination of the dimensions in `groupBy`, in order of first
 * appearance. Includes answers deleted by retention unless `filter.expired` is false or `filter` has an attribute.
 */
export async function countAnswersByDimension<K extends Dimension | "day">(
  db: Db,
  filter: CountFilter,
  groupBy: K[],
): Promise<DimensionCount<K>[]> {
  const rollup = findRollup(await selectUsableRollups(db, filter, ROLLUPS), filter, groupBy);
  return await (rollup ? countRollupRows(db, filter, groupBy, rollup) : countAnswerRows(db, filter, groupBy));
}

/** Like `countAnswersByDimension`, but ignores the attributes in `filter`, and reads only `rollup`. */
export async function countRollupRows<K extends Dimension | "day">(
  db: Db,
  filter: CountFilter,
  groupBy: K[],
  rollup = findRollup(ROLLUPS, filter, groupBy)!,
): Promise<DimensionCount<K>[]> {
  const rows = await fetchRows(
    db
      .select({
        ...Object.fromEntries(groupBy.map((name) => [name, counts[name]])),
        answers: sum(counts.answers).mapWith(Number),
        firstAt: min(counts.firstAt),
        lastAt: max(counts.lastAt),
      })
      .from(counts)
      .where(matchesCounts(filter, rollup))
      .groupBy(...groupBy.map((name) => counts[name]))
      .orderBy(min(counts.firstAt)),
  );
  return rows.filter((row) => row.answers) as DimensionCount<K>[];
}

/** The expired counts of `project` on the UTC day of `at`, each as the dimensions of one of its answers. */
export async function selectExpiredCounts(db: Db, project: string, at: number): Promise<AnswerDimensions[]> {
  const [finestRollup] = ROLLUPS.at(-1)!;
  const matchesDay = and(eq(counts.rollup, finestRollup), eq(counts.day, formatIsoTime(at).slice(0, 10)));
  const rows = await db
    .select()
    .from(counts)
    .where(and(matchesDay, eq(counts.project, project), eq(counts.expired, true)));
  return rows.map((row) => ({ ...row, at: row.firstAt, expired: true }));
}
