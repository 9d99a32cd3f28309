import { and, desc, eq, lt, sql } from "drizzle-orm";
import type { AnswerRow } from "./answers";
import { createPreparedQuery, type Db } from "./db";
import { answers } from "./schema";

const { traceId, id, at, project, environment, release, route, promptVersion, model } = answers;
const { usage, cost, durationUs, rollupTokens } = answers;
const columns = {
  traceId,
  id,
  at,
  project,
  environment,
  release,
  route,
  promptVersion,
  model,
  usage,
  cost,
  durationUs,
  rollupTokens,
};
type CostRow = Pick<AnswerRow, keyof typeof columns>;

/** Selects the newest `limit` answers of all projects with an `at` less than `before`. */
export async function selectAnswersBefore(db: Db, before: number, limit: number): Promise<CostRow[]> {
  return await db.select(columns).from(answers).where(lt(at, before)).orderBy(desc(at)).limit(limit);
}

const updateCost = createPreparedQuery((db) =>
  db
    .update(answers)
    .set({ cost: sql`${sql.placeholder("cost")}` })
    .where(and(eq(traceId, sql.placeholder("traceId")), eq(id, sql.placeholder("id")))),
);

/** Does not update the counts: the caller calls `changeUsageCounts`. */
export async function updateAnswerCost(db: Db, row: CostRow): Promise<void> {
  await updateCost(db).execute(row);
}
