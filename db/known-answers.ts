import { and, desc, eq, inArray, isNull, sql, type SQL } from "drizzle-orm";
import { CAUSES } from "@/lib/diagnosis/diagnosis";
import type { CalibrationScope } from "@/lib/pipeline/views/scope";
import type { Review } from "@/lib/diagnosis/review";
import type { AnswerRow } from "./answers";
import { matchesAttributes } from "./attribute-filter";
import { matchesRollupToken, selectCompleteRollupToken } from "./attribute-rollups";
import { matchesDimensions } from "./counts";
import type { Db } from "./db";
import { answers, reviews } from "./schema";

const columns = {
  traceId: answers.traceId,
  id: answers.id,
  anchorSpanId: answers.anchorSpanId,
  project: answers.project,
  question: answers.question,
  at: answers.at,
  revision: answers.revision,
  source: answers.source,
  measured: answers.measured,
  wordCause: answers.wordCause,
  route: answers.route,
  isSecondary: answers.isSecondary,
  voteScope: answers.voteScope,
};

export type KnownAnswer = Pick<AnswerRow, keyof typeof columns> & {
  review?: Pick<Review, "cause" | "blindCause" | "corrections">;
};

async function matchesScope(db: Db, scope: CalibrationScope): Promise<SQL | undefined> {
  const token = scope.userId || scope.sessionId ? undefined : await selectCompleteRollupToken(db, scope);
  return and(matchesDimensions(answers, scope), token ? matchesRollupToken(token) : matchesAttributes(scope));
}

/**
 * Selects the most recently reviewed answers: those with a blind review if `isBlind`, otherwise those with another
 * review of their own. The copies of a decision on a whole group are not independent, and are omitted.
 */
export async function selectReviewedAnswers(
  db: Db,
  scope: CalibrationScope,
  isBlind: boolean,
  limit: number,
): Promise<KnownAnswer[]> {
  const { cause, blindCause, corrections } = reviews;
  return await db
    .select({ ...columns, review: { cause, blindCause, corrections } })
    // A cross join stops SQLite from using the much larger `answers` as the outer table.
    .from(reviews)
    .crossJoin(answers)
    .where(
      and(
        eq(reviews.project, scope.project),
        isBlind ? inArray(blindCause, [...CAUSES]) : and(isNull(blindCause), isNull(reviews.bulk)),
        eq(answers.traceId, reviews.traceId),
        eq(answers.id, reviews.answerId),
        await matchesScope(db, scope),
      ),
    )
    .orderBy(desc(reviews.at))
    .limit(limit);
}

/** The newest answers that came with gold chunks or an expected route. */
export async function selectGroundTruthAnswers(db: Db, scope: CalibrationScope, limit: number): Promise<KnownAnswer[]> {
  return await db
    .select(columns)
    .from(answers)
    .where(and(sql`${answers.hasGroundTruth}`, await matchesScope(db, scope)))
    .orderBy(desc(answers.at))
    .limit(limit);
}
