import { and, count, desc, eq, gte, isNotNull, max, min, ne, sql, type SQL } from "drizzle-orm";
import { EVAL_ENVIRONMENT } from "@/lib/assembly/eval-trace";
import type { Cause } from "@/lib/diagnosis/diagnosis";
import type { Fix } from "@/lib/diagnosis/lookup";
import type { AttributeFilter } from "@/lib/pipeline/views/filter";
import { matchesAttributes } from "./attribute-filter";
import { matchesRollupToken } from "./attribute-rollups";
import { isInList, type Db } from "./db";
import { fetchRows } from "./fetch-rows";
import { answers, fixedGroups, fixOwners, tickets } from "./schema";

export interface FixScope extends AttributeFilter {
  project: string;
  environment?: string;
  release?: string;
  fix?: string;
  cause?: Cause;
  /** The result of `selectFixTimestamps`, which replaces the user, session and metadata filters. */
  timestamps?: number[];
  /** The token of complete rollups, which replaces the metadata filter that they count. */
  rollupToken?: string;
}

/** Up to this many answers, reading their rows is faster than scanning the index of all failures. */
const MAX_ROW_READS = 500;

function matchesScope({ project, release, timestamps, rollupToken, ...labels }: FixScope): SQL | undefined {
  const names = ["environment", "fix", "cause"] as const;
  const labelConditions = names.map((name) =>
    labels[name] === undefined ? undefined : eq(answers[name], labels[name]),
  );
  // An expression, so that the planner uses the index of `fix` and does not scan all answers of the release.
  const matchesRelease = release === undefined ? undefined : sql`${answers.release} || '' = ${release}`;
  const isNotEval = labels.environment === undefined ? ne(answers.environment, EVAL_ENVIRONMENT) : undefined;
  const isInGroups = and(isNotNull(answers.fix), isNotEval, matchesRelease, ...labelConditions);
  if (timestamps) {
    const isListed = isInList(answers.at, timestamps);
    return timestamps.length <= MAX_ROW_READS
      ? and(isListed, sql`(${isInGroups}) is true`)
      : and(eq(answers.project, project), isInGroups, sql`(${isListed}) is true`);
  }
  if (rollupToken) return and(eq(answers.project, project), isInGroups, matchesRollupToken(rollupToken));
  // The indexes of `fix` lack the session, so `is true` makes the planner use the session's.
  return and(
    eq(answers.project, project),
    labels.sessionId ? sql`(${isInGroups}) is true` : isInGroups,
    matchesAttributes(labels),
  );
}

const id = sql<string>`${answers.fix}`;

/** Selects the `at` of each answer in `scope`. */
export async function selectFixTimestamps(db: Db, scope: FixScope): Promise<number[]> {
  const rows = await fetchRows(db.select({ at: answers.at }).from(answers).where(matchesScope(scope)));
  return rows.map(({ at }) => at);
}

export interface FixGroupCount {
  id: string;
  environment: string;
  release: string;
  answers: number;
  reviewed: number;
  /** The number of answers that have a user id. */
  withUser: number;
  firstAt: number;
  lastAt: number;
}

export async function countFixAnswers(db: Db, scope: FixScope): Promise<FixGroupCount[]> {
  return await fetchRows(
    db
      .select({
        id,
        environment: answers.environment,
        release: answers.release,
        answers: count(),
        reviewed: count(sql`case when ${answers.reviewed} then 1 end`),
        withUser: count(answers.userId),
        firstAt: min(answers.at).mapWith(Number),
        lastAt: max(answers.at).mapWith(Number),
      })
      .from(answers)
      .where(matchesScope(scope))
      .groupBy(answers.fix, answers.environment, answers.release),
  );
}

/** Counts the distinct user ids of each fix group that has any. */
export async function countFixUsers(db: Db, scope: FixScope): Promise<Map<string, number>> {
  // A subquery, because it can read an index in order, whereas `count(distinct)` needs a temporary one.
  const pairs = db
    .selectDistinct({ fix: answers.fix, userId: answers.userId })
    .from(answers)
    .where(and(matchesScope(scope), isNotNull(answers.userId)))
    .as("pairs");
  const rows = await db.select({ fix: pairs.fix, users: count() }).from(pairs).groupBy(pairs.fix);
  return new Map(rows.map(({ fix, users }) => [fix!, users]));
}

/** Counts the answers of each group per UTC day since the epoch. */
export async function countFixAnswersByDay(
  db: Db,
  scope: FixScope,
  from: number,
): Promise<{ id: string; day: number; answers: number }[]> {
  const day = sql`${answers.at} / 86400000000`.mapWith(Number);
  // `is true` stops the planner from reading every recent answer through the index of the project.
  const isRecent = sql`(${gte(answers.at, from)}) is true`;
  return await db
    .select({ id, day, answers: count() })
    .from(answers)
    .where(and(matchesScope(scope), isRecent))
    .groupBy(answers.fix, day);
}

export type AnswerFix = Fix & { answerId: string; cause: Cause };

/** The fixes of the latest answers. */
export async function selectLatestFixes(db: Db, scope: FixScope, limit: number): Promise<AnswerFix[]> {
  const rows = await db
    .select({ answerId: answers.id, cause: sql<Cause>`${answers.cause}`, lookup: answers.lookup })
    .from(answers)
    .where(matchesScope(scope))
    .orderBy(desc(answers.at))
    .limit(limit);
  return rows.flatMap(({ lookup, ...row }) => {
    const fix = lookup?.fixes[row.cause];
    return fix ? { ...fix, ...row } : [];
  });
}

export type FixedGroupRow = typeof fixedGroups.$inferSelect;

export async function selectFixedGroups(db: Db, project: string): Promise<Map<string, FixedGroupRow>> {
  const rows = await db.select().from(fixedGroups).where(eq(fixedGroups.project, project));
  return new Map(rows.map((row) => [row.id, row]));
}

export async function setFixedGroup(
  db: Db,
  project: string,
  groupId: string,
  fixedGroup: FixedGroupRow | null,
): Promise<void> {
  await db.delete(fixedGroups).where(and(eq(fixedGroups.project, project), eq(fixedGroups.id, groupId)));
  if (fixedGroup) await db.insert(fixedGroups).values(fixedGroup);
}

/** The owner of each group that has one, by group id. */
export async function selectFixOwners(db: Db, project: string): Promise<Map<string, string>> {
  const rows = await db.select().from(fixOwners).where(eq(fixOwners.project, project));
  return new Map(rows.map((row) => [row.id, row.owner]));
}

export async function setFixOwner(db: Db, project: string, groupId: string, owner: string | null): Promise<void> {
  await db.delete(fixOwners).where(and(eq(fixOwners.project, project), eq(fixOwners.id, groupId)));
  if (owner) await db.insert(fixOwners).values({ project, id: groupId, owner });
}

/** The ids of the groups that have an owner, a ticket or a fixed mark. */
export async function selectTrackedGroupIds(db: Db, project: string): Promise<Set<string>> {
  const ticketRows = await db.select({ id: tickets.subject }).from(tickets).where(eq(tickets.project, project));
  return new Set([
    ...ticketRows.map((row) => row.id),
    ...(await selectFixedGroups(db, project)).keys(),
    ...(await selectFixOwners(db, project)).keys(),
  ]);
}
