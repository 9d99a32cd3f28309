import { and, desc, eq, isNull, lt, ne, or, sql, type SQL } from "drizzle-orm";
import { UNDIAGNOSED } from "@/lib/pipeline/views/filter";
import type { Db } from "./db";
import { answers, hasCause, judgements } from "./schema";

/** Only this many of each group's newest answers are judged, so that finding work stays quick. */
export const MAX_BACKLOG_ANSWERS = 5000;

const isUnreviewed = eq(answers.reviewed, false);
const GROUP_CONDITIONS = {
  complaints: and(sql`${answers.rating} = 'down'`, isUnreviewed),
  flagged: and(sql`${answers.flagged}`, isUnreviewed),
  unchecked: and(hasCause("undetermined"), eq(answers.outcome, "unchecked")),
  all: undefined,
} satisfies Record<string, SQL | undefined>;

export interface BacklogQuery {
  project: string;
  group: keyof typeof GROUP_CONDITIONS;
  /** An answer that another model or prompt version skipped is tried again. */
  version: string;
  /** An exclusive upper bound for the last four hex digits of the trace id. */
  sampleBound?: string;
}

/** The diagnosed answers of a group that wait for the LLM, newest first. */
export async function selectUnjudgedAnswers(
  db: Db,
  { project, group, version, sampleBound }: BacklogQuery,
): Promise<{ id: string; at: number }[]> {
  const { traceId, id, revision, at, measured } = answers;
  const newest = db
    .select({ traceId, id, revision, at, measured })
    .from(answers)
    .where(and(eq(answers.project, project), GROUP_CONDITIONS[group]))
    .orderBy(desc(at))
    .limit(MAX_BACKLOG_ANSWERS)
    .as("newest");
  const isWaiting = or(
    isNull(judgements.state),
    eq(judgements.state, "retry"),
    and(eq(judgements.state, "skipped"), or(isNull(judgements.version), ne(judgements.version, version))),
  );
  const isInSample = sampleBound === undefined ? undefined : lt(sql`substr(${newest.traceId}, 29, 4)`, sampleBound);
  return await db
    .select({ id: newest.id, at: newest.at })
    .from(newest)
    .leftJoin(
      judgements,
      and(
        eq(judgements.traceId, newest.traceId),
        eq(judgements.answerId, newest.id),
        eq(judgements.revision, newest.revision),
      ),
    )
    .where(and(isWaiting, ne(newest.measured, UNDIAGNOSED), isInSample))
    .orderBy(desc(newest.at));
}
