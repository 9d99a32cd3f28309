import { and, count, desc, eq, gt, inArray, lte, type SQL } from "drizzle-orm";
import { hasAttributeFilter, type AnswerFilter } from "@/lib/pipeline/views/filter";
import type { AnswerRow } from "./answers";
import { matchesAttributeScope, matchesDateRange, matchesDimensions } from "./counts";
import type { Db } from "./db";
import { fetchRows } from "./fetch-rows";
import type { Judgement } from "./judge";
import { answers, isInSampleIndex, judgements, computeSampleHash } from "./schema";

export type ReleaseScope = AnswerFilter & Pick<AnswerRow, "project" | "environment">;

const { traceId, id, revision, release, question, sessionId, checker, measured, wordCause, rating, at } = answers;
const { anchorSpanId, project, source } = answers;
const sampleColumns = {
  anchorSpanId,
  source,
  project,
  traceId,
  id,
  revision,
  release,
  question,
  sessionId,
  checker,
  measured,
  wordCause,
  rating,
  at,
};
export type SampledAnswerRow = Pick<AnswerRow, keyof typeof sampleColumns>;

const matchesScope = (scope: ReleaseScope): SQL | undefined =>
  and(matchesDimensions(answers, scope), matchesDateRange(scope));

const matchesFilteredScope = async (db: Db, scope: ReleaseScope): Promise<SQL | undefined> =>
  hasAttributeFilter(scope) ? await matchesAttributeScope(db, scope) : matchesScope(scope);

/** A release's latest answers, newest first. */
export async function selectLatestAnswers(db: Db, scope: ReleaseScope, limit: number): Promise<SampledAnswerRow[]> {
  return await db
    .select(sampleColumns)
    .from(answers)
    .where(await matchesFilteredScope(db, scope))
    .orderBy(desc(at))
    .limit(limit);
}

export type ConversationTurn = Pick<
  AnswerRow,
  "release" | "sessionId" | "checker" | "measured" | "wordCause" | "rating"
>;

/**
 * Like `selectLatestAnswers`, with only the columns needed to measure the correlation between a conversation's turns.
 */
export async function selectTurns(db: Db, scope: ReleaseScope, limit: number): Promise<ConversationTurn[]> {
  const turnColumns = { release, sessionId, checker, measured, wordCause, rating };
  return await fetchRows(
    db
      .select(turnColumns)
      .from(answers)
      .where(await matchesFilteredScope(db, scope))
      .orderBy(desc(at))
      .limit(limit),
  );
}

export type LlmSampleRow = SampledAnswerRow &
  Pick<AnswerRow, "reviewed" | "route"> & {
    judgement: Pick<Judgement, "state" | "version" | "cause" | "isSampled"> | null;
  };

/** A release's random sample: its first `limit` answers in an order that depends only on a hash of their time. */
export async function selectLlmSample(
  db: Db,
  scope: Pick<ReleaseScope, "project" | "environment" | "release">,
  limit: number,
): Promise<LlmSampleRow[]> {
  const { state, version, cause, isSampled } = judgements;
  const columns = { ...sampleColumns, reviewed: answers.reviewed, route: answers.route };
  const selectWhere = async (condition?: SQL): Promise<LlmSampleRow[]> => {
    const timestamps = db
      .select({ at })
      .from(answers)
      .where(and(condition, matchesScope(scope)))
      .orderBy(computeSampleHash(at))
      .limit(limit);
    return await db
      .select({ ...columns, judgement: { state, version, cause, isSampled } })
      .from(answers)
      .leftJoin(
        judgements,
        and(eq(judgements.traceId, traceId), eq(judgements.answerId, id), eq(judgements.revision, revision)),
      )
      .where(inArray(at, timestamps))
      .orderBy(computeSampleHash(at));
  };
  const indexedRows = await selectWhere(isInSampleIndex(at));
  return indexedRows.length === limit ? indexedRows : await selectWhere();
}

/** Selects up to `limit` pseudorandom answers of `projectName`, out of those in the sample index. */
export async function selectSampledAnswerIds(db: Db, projectName: string, limit: number): Promise<string[]> {
  const timestamps = db
    .select({ at })
    .from(answers)
    .where(and(isInSampleIndex(at), matchesDimensions(answers, { project: projectName })))
    .orderBy(computeSampleHash(at))
    .limit(limit);
  return (await db.select({ id }).from(answers).where(inArray(at, timestamps))).map((row) => row.id);
}

/** Counts the answers that started in (`from`, `to`], in microseconds, up to `limit`. */
export async function countAnswersBetween(
  db: Db,
  scope: Pick<ReleaseScope, "project" | "environment">,
  [from, to]: [number, number],
  limit: number,
): Promise<number> {
  const matchingRows = db
    .select({ at })
    .from(answers)
    .where(and(matchesScope(scope), gt(at, from), lte(at, to)))
    .limit(limit)
    .as("found");
  return (await db.select({ answers: count() }).from(matchingRows))[0]?.answers ?? 0;
}

/** Selects the fields that rates depend on, of the latest `limit` answers that started in (`from`, `to`]. */
export async function selectRateFields(
  db: Db,
  scope: Pick<ReleaseScope, "project" | "environment">,
  [from, to]: [number, number],
  limit: number,
): Promise<Pick<AnswerRow, "at" | "checker" | "measured" | "wordCause" | "heard" | "rating">[]> {
  return await db
    .select({ at, checker, measured, wordCause, heard: answers.heard, rating })
    .from(answers)
    .where(and(matchesScope(scope), gt(at, from), lte(at, to)))
    .orderBy(desc(at))
    .limit(limit);
}
