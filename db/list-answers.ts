import { setImmediate } from "node:timers/promises";
import { and, asc, count, desc, eq, gte, inArray, lt, lte, max, min, ne, sql, type SQL } from "drizzle-orm";
import { buildUsageToken } from "@/lib/diagnosis/chunk-usage";
import type { ScopedFilter } from "@/lib/pipeline/views/filter";
import { parseTraceIdPrefix } from "@/lib/pipeline/views/parse-trace-id-query";
import type { AnswerRow } from "./answers";
import { listMetadataTokens, matchesUserAndSession } from "./attribute-filter";
import { hasKeyPrefix } from "./chunks";
import { matchesDimensions, countRollupRows, type DimensionCount } from "./counts";
import { isInList, type Db } from "./db";
import { fetchRows } from "./fetch-rows";
import { answers, hasFaultyDocument, DIMENSIONS, hasCause } from "./schema";
import { castToBigint, searchJoinCondition, matchesTokens, matchesWords, search } from "./search";

const { traceId, id, at, project, environment, release, route, promptVersion, model, cause, outcome } = answers;
const { rating, flagged, reviewed, question, basis, reason, comment, fix } = answers;
const labels = { project, environment, release, route, promptVersion, model };
export const summaryColumns = {
  traceId,
  id,
  at,
  ...labels,
  cause,
  outcome,
  rating,
  flagged,
  reviewed,
  question,
  basis,
  reason,
  comment,
  fix,
  userId: answers.userId,
  isPlainRefusal: answers.isPlainRefusal,
  durationUs: answers.durationUs,
  cost: answers.cost,
};
export type AnswerSummaryRow = Pick<AnswerRow, keyof typeof summaryColumns>;

export interface AnswerPageQuery {
  before?: number;
  after?: number;
  limit: number;
  exceptRating?: "down";
}

/**
 * The maximum number of index entries that one statement reads. The event loop serves other requests between
 * statements.
 */
const SCAN_BATCH_SIZE = { first: 2000, later: 20_000 };
/**
 * Up to this many candidate answers, probing the text index per answer is faster than scanning the postings of a common
 * word.
 */
const MAX_PER_ROW_SEARCH_ANSWERS = 2000;

const getFaultyChunkKey = ({ use, chunk, document }: ScopedFilter): string | undefined =>
  use === "blamed" ? (chunk ?? document) : undefined;

/** Whether the index that `buildIndexCondition` chooses usually holds few answers for `filter`. */
export const hasNarrowIndex = (filter: ScopedFilter): boolean =>
  Boolean(filter.sessionId || filter.userId || filter.fix || getFaultyChunkKey(filter));

/** The first and the last microsecond that a page may hold. */
function computeTimeRange(
  { from, to }: ScopedFilter,
  { after = 0, before = 2 ** 53 }: AnswerPageQuery,
): [number, number] {
  return [
    Math.max(from ? Date.parse(from) * 1000 : 0, after + 1),
    Math.min(to ? Date.parse(to) * 1000 : before, before) - 1,
  ];
}

/**
 * The conditions of `filter`, except its text query and time range. `is true` stops the planner from choosing an index
 * for them.
 */
export function matchesFilter(filter: ScopedFilter, { exceptRating }: Partial<AnswerPageQuery> = {}): SQL | undefined {
  const key = getFaultyChunkKey(filter);
  const condition = and(
    matchesDimensions(answers, filter),
    matchesUserAndSession(filter),
    filter.fix ? eq(fix, filter.fix) : undefined,
    key ? hasKeyPrefix(answers.faultyChunkKey, key) : undefined,
    exceptRating && ne(rating, exceptRating),
  );
  return condition && sql`(${condition}) is true`;
}

/** The condition of the narrowest index that holds a filter's answers in order of time. */
function buildIndexCondition(filter: ScopedFilter): SQL | undefined {
  const key = getFaultyChunkKey(filter);
  if (filter.sessionId) return eq(answers.sessionId, filter.sessionId);
  if (filter.userId) return eq(answers.userId, filter.userId);
  if (key) return hasFaultyDocument(key);
  if (filter.fix) return eq(fix, filter.fix);
  if (filter.rating === "down") return sql`${rating} = 'down'`;
  if (filter.reviewed) return sql`${reviewed}`;
  if (filter.cause && filter.cause !== "none") return hasCause(filter.cause);
  if (filter.flagged && filter.reviewed === false) return and(sql`${flagged}`, eq(reviewed, false));
  return filter.release === undefined ? undefined : eq(release, filter.release);
}

/** Scans one index in batches until the page is full, in `bounds.project` or, if that is undefined, in all projects. */
async function scanAnswers(
  db: Db,
  filter: ScopedFilter,
  page: AnswerPageQuery,
  bounds: Omit<DimensionCount<"project">, "project"> & { project?: string },
  words: SQL | undefined,
): Promise<AnswerSummaryRow[]> {
  const { after, limit } = page;
  const hasProject = bounds.project === undefined ? undefined : eq(project, bounds.project);
  const indexCondition = and(hasProject, buildIndexCondition(filter));
  const order = after === undefined ? desc : asc;
  const isNarrow = hasNarrowIndex(filter);

  let [low, high] = computeTimeRange(filter, page);
  [low, high] = [Math.max(low, bounds.firstAt), Math.min(high, bounds.lastAt)];
  const rows: AnswerSummaryRow[] = [];
  for (let isFirst = true; low <= high; isFirst = false) {
    const scansTextIndex = words && (isFirst || !(isNarrow || bounds.answers <= MAX_PER_ROW_SEARCH_ANSWERS));
    const time = scansTextIndex ? search.rowid : at;
    const isInRange = (from: number, to: number): SQL | undefined =>
      and(gte(time, castToBigint(from)), lte(time, castToBigint(to)));
    const batchSize = isFirst || scansTextIndex || (words && isNarrow) ? SCAN_BATCH_SIZE.first : SCAN_BATCH_SIZE.later;
    const entries = db
      .select({ time: sql`${time}`.as("entry_time") })
      .from(scansTextIndex ? search : answers)
      .where(and(scansTextIndex ? words : indexCondition, isInRange(low, high)))
      .orderBy(order(time))
      .limit(batchSize)
      .as("entries");
    const [batch] = await db
      .select({ size: count(), low: min(entries.time).mapWith(Number), high: max(entries.time).mapWith(Number) })
      .from(entries);
    if (!batch?.size) break;

    const select = db.select(summaryColumns);
    const source = scansTextIndex
      ? select.from(search).crossJoin(answers)
      : words
        ? select.from(answers).crossJoin(search)
        : select.from(answers);
    const where = and(
      scansTextIndex ? hasProject : indexCondition,
      matchesFilter(filter, page),
      isInRange(batch.low, batch.high),
      words,
      words && searchJoinCondition,
    );
    rows.push(
      ...(await fetchRows(
        source
          .where(where)
          .orderBy(order(time))
          .limit(limit - rows.length),
      )),
    );
    if (batch.size < batchSize || rows.length === limit) break;
    if (after === undefined) high = batch.low - 1;
    else low = batch.high + 1;
    await setImmediate();
  }
  return rows;
}

/** A prefix of more traces than this identifies none of them. */
const MAX_PREFIX_TRACES = 200;

async function selectTraceIdsWithPrefix(db: Db, prefix: string): Promise<string[]> {
  const rows = await db
    .selectDistinct({ traceId })
    .from(answers)
    .where(and(gte(traceId, prefix), lt(traceId, `${prefix}g`)))
    .limit(MAX_PREFIX_TRACES + 1);
  return rows.length > MAX_PREFIX_TRACES ? [] : rows.map((row) => row.traceId);
}

async function selectTraceSummaries(
  db: Db,
  traceIds: string[],
  filter: ScopedFilter,
  page: AnswerPageQuery,
  words: SQL | undefined,
): Promise<AnswerSummaryRow[]> {
  const [low, high] = computeTimeRange(filter, page);
  const source = words
    ? db.select(summaryColumns).from(answers).crossJoin(search)
    : db.select(summaryColumns).from(answers);
  const rows = await source.where(
    and(inArray(traceId, traceIds), matchesFilter(filter, page), words, words && searchJoinCondition),
  );
  return rows.filter((row) => row.at >= low && row.at <= high);
}

/** The conditions on `search`: `words` for all of `filter`, and `hasTokens` for all but its text query. */
export async function buildTextConditions(db: Db, filter: ScopedFilter): Promise<{ words?: SQL; hasTokens?: SQL }> {
  const { chunk, document, use = "retrieved" } = filter;
  const key = chunk ?? document;
  const tokens = [...(key && use !== "blamed" ? [buildUsageToken(key, use)] : []), ...listMetadataTokens(filter)];
  const hasTokens = tokens.length > 0 ? matchesTokens(tokens) : undefined;
  const words = filter.q ? await matchesWords(db, filter.q, tokens) : hasTokens;
  return { words, hasTokens };
}

/** A page of matching answers: newest first from `before` down, or oldest first from `after` up. */
export async function selectAnswerSummaries(
  db: Db,
  filter: ScopedFilter,
  page: AnswerPageQuery,
): Promise<AnswerSummaryRow[]> {
  const { words, hasTokens } = await buildTextConditions(db, filter);
  const rows: AnswerSummaryRow[] = [];
  if (filter.traceId) rows.push(...(await selectTraceSummaries(db, [filter.traceId], filter, page, words)));
  else {
    // The count rollups give the projects that have a match and the time range of their matches.
    const isNarrowed = hasNarrowIndex(filter) || DIMENSIONS.some((name) => filter[name] !== undefined);
    const projectBounds = await countRollupRows(db, { ...filter, expired: false }, isNarrowed ? ["project"] : []);
    for (const bounds of projectBounds) rows.push(...(await scanAnswers(db, filter, page, bounds, words)));
    // Hex digits may be a word, such as an order number, as well as the prefix of a trace id.
    const prefix = parseTraceIdPrefix(filter.q);
    const traceIds = prefix ? await selectTraceIdsWithPrefix(db, prefix) : [];
    if (traceIds.length > 0) rows.push(...(await selectTraceSummaries(db, traceIds, filter, page, hasTokens)));
  }
  const uniqueRows = [...new Map(rows.map((row) => [row.at, row])).values()];
  return uniqueRows.sort((a, b) => (page.after === undefined ? b.at - a.at : a.at - b.at)).slice(0, page.limit);
}

/** Selects the answers whose `at` is in `timestamps`, in that order. */
export async function selectSummariesByTimestamp(db: Db, timestamps: number[]): Promise<AnswerSummaryRow[]> {
  const rows = await fetchRows(db.select(summaryColumns).from(answers).where(isInList(at, timestamps)));
  return rows.sort((a, b) => timestamps.indexOf(a.at) - timestamps.indexOf(b.at));
}
