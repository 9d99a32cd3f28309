import { setImmediate } from "node:timers/promises";
import { and, asc, between, desc, eq, sql, type SQL } from "drizzle-orm";
import type { AmountSort } from "@/lib/pipeline/views/answer-sort";
import type { ScopedFilter } from "@/lib/pipeline/views/filter";
import { sumBy } from "@/lib/shared/stats/summaries";
import { countRollupRows, matchesDateRange, type DimensionCount } from "./counts";
import type { Db } from "./db";
import {
  buildTextConditions,
  hasNarrowIndex,
  matchesFilter,
  selectAnswerSummaries,
  summaryColumns,
  type AnswerSummaryRow,
} from "./list-answers";
import { answers, isAtypical } from "./schema";
import { castToBigint, search, searchJoinCondition } from "./search";

const SORT_COLUMNS = { duration: "durationUs", cost: "cost" } as const;
const BATCH_SIZE = { first: 2000, later: 20_000 };
/** Up to this many matches, sorting all of them may be faster than scanning the sort index for them. */
const MAX_SORTED_MATCHES = 20_000;

/** The position of an answer in a list that is sorted by an amount. */
export type SortKey = [amount: number, at: number];

export interface SortedPageQuery {
  sort: AmountSort;
  /** The page starts after this key. */
  cursor?: SortKey;
  /** The default order is descending. */
  isAscending?: boolean;
  limit: number;
}

export const getSortKey = (row: Pick<AnswerSummaryRow, "at" | "durationUs" | "cost">, sort: AmountSort): SortKey => [
  row[SORT_COLUMNS[sort]],
  row.at,
];

const compareKeys = (a: SortKey, b: SortKey, { isAscending }: SortedPageQuery): number =>
  (a[0] - b[0] || a[1] - b[1]) * (isAscending ? 1 : -1);

/** Sorts `rows`, and returns those that belong to `page`. */
function selectPageRows(rows: AnswerSummaryRow[], page: SortedPageQuery): AnswerSummaryRow[] {
  const { sort, cursor, limit } = page;
  return rows
    .filter((row) => !cursor || compareKeys(getSortKey(row, sort), cursor, page) > 0)
    .sort((a, b) => compareKeys(getSortKey(a, sort), getSortKey(b, sort), page))
    .slice(0, limit);
}

/** A query that yields after each batch, and returns the rows of the page. */
type BatchedQuery = AsyncGenerator<void, AnswerSummaryRow[]>;

/** Reads every match in order of time. Its cost grows with the number of matches. */
async function* sortAllMatches(db: Db, filter: ScopedFilter, page: SortedPageQuery): BatchedQuery {
  let rows: AnswerSummaryRow[] = [];
  for (let before: number | undefined; ;) {
    const batch = await selectAnswerSummaries(db, filter, { before, limit: BATCH_SIZE.first });
    rows = selectPageRows([...rows, ...batch], page);
    if (batch.length < BATCH_SIZE.first) return rows;
    before = batch.at(-1)!.at;
    yield;
  }
}

/** Reads each project's sort index. Its cost grows with the number of other answers that precede the matches. */
async function* scanSortIndex(
  db: Db,
  filter: ScopedFilter,
  page: SortedPageQuery,
  projectBounds: DimensionCount<"project">[],
  words: SQL | undefined,
): BatchedQuery {
  const [amount, at] = [answers[SORT_COLUMNS[page.sort]], answers.at];
  const [order, afterOperator, throughOperator] = page.isAscending ? [asc, ">", "<="] : [desc, "<", ">="];
  const compareWithKey = (operator: string, key: SortKey | undefined): SQL | undefined =>
    key && sql`(${amount}, ${at}) ${sql.raw(operator)} (${castToBigint(key[0])}, ${castToBigint(key[1])})`;
  const bound = (page.isAscending ? -1 : 1) * Number.MAX_SAFE_INTEGER;
  const startKey: SortKey = page.cursor ?? [bound, bound];
  const { environment, route, promptVersion, model, cause, outcome, reviewed, rating } = filter;
  const hasPartialIndex =
    (cause ?? "none") !== "none" || (outcome ?? "checked") !== "checked" || reviewed || rating === "down";
  const indexedFilter = hasPartialIndex
    ? { cause, outcome, reviewed, rating }
    : { environment, route, promptVersion, model };
  const rows: AnswerSummaryRow[] = [];
  for (const { project, firstAt, lastAt } of projectBounds) {
    // Separate terms for the columns of the index, so that an entry that fails one costs no row lookup.
    const indexedConditions = [
      sql`(${and(between(at, firstAt, lastAt), matchesDateRange(filter))}) is true`,
      matchesFilter({ ...indexedFilter, withEvals: true }),
    ];
    const rowLimit = rows.length + page.limit;
    for (
      let cursor: SortKey | undefined = startKey, batchSize = BATCH_SIZE.first;
      ;
      batchSize = words ? batchSize : BATCH_SIZE.later
    ) {
      const isRemaining = and(
        eq(answers.project, project),
        hasPartialIndex ? isAtypical(answers) : undefined,
        compareWithKey(afterOperator, cursor),
      );
      const [lastEntry] = await db
        .select({ amount, at })
        .from(answers)
        .where(isRemaining)
        .orderBy(order(amount), order(at))
        .limit(1)
        .offset(batchSize);
      cursor = lastEntry && [lastEntry.amount, lastEntry.at];
      const source = db.select(summaryColumns).from(answers);
      const batch = await (words ? source.crossJoin(search) : source)
        .where(
          and(
            isRemaining,
            compareWithKey(throughOperator, cursor),
            ...indexedConditions,
            matchesFilter(filter),
            words && and(words, searchJoinCondition),
          ),
        )
        .orderBy(order(amount), order(at))
        .limit(rowLimit - rows.length);
      rows.push(...batch);
      if (!cursor || rows.length === rowLimit) break;
      yield;
    }
  }
  return selectPageRows(rows, page);
}

/**
 * Selects a page of the answers that match `filter`, in order of duration or cost. If the number of matches may be
 * small, two query plans alternate, and the first to finish gives the result.
 */
export async function selectSortedAnswers(
  db: Db,
  filter: ScopedFilter,
  page: SortedPageQuery,
): Promise<AnswerSummaryRow[]> {
  const projectBounds = await countRollupRows(db, { ...filter, expired: false }, ["project"]);
  const { words } = await buildTextConditions(db, filter);
  const maxMatchCount = sumBy(projectBounds, (bounds) => bounds.answers);
  const [indexScan, fullSort] = [
    scanSortIndex(db, filter, page, projectBounds, words),
    sortAllMatches(db, filter, page),
  ];
  // Only `selectAnswerSummaries` looks up trace ids, and `q` may be the prefix of one.
  const queries = filter.traceId
    ? [fullSort]
    : words || hasNarrowIndex(filter)
      ? [fullSort, indexScan]
      : [indexScan, ...(maxMatchCount <= MAX_SORTED_MATCHES ? [fullSort] : [])];
  for (;;) {
    for (const query of queries) {
      const { done, value } = await query.next();
      if (done) return value;
      await setImmediate();
    }
  }
}
