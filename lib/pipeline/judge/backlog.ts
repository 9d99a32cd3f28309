import { LRUCache } from "lru-cache";
import { countAnswersByDimension } from "@/db/counts";
import type { Db } from "@/db/db";
import { selectDueJobs } from "@/db/jobs";
import { selectJudgements } from "@/db/judge";
import { JUDGE_PRIORITY } from "@/db/judge-jobs";
import { type BacklogQuery, MAX_BACKLOG_ANSWERS, selectUnjudgedAnswers } from "@/db/judge-backlog";
import { type LlmSampleRow, selectLlmSample } from "@/db/release-samples";
import { EVAL_ENVIRONMENT } from "@/lib/assembly/eval-trace";
import { getLlmVersion } from "@/lib/diagnosis/llm/llm-diagnoser";
import { sumBy } from "@/lib/shared/stats/summaries";
import { UNDIAGNOSED } from "@/lib/pipeline/views/filter";
import { getSampleBound } from "./judge-setting";
import { type ActiveJudge, readJudgeState } from "./judge-state";

export interface BacklogItem {
  id: string;
  /** When it began to wait, in milliseconds. */
  since: number;
  priority: number;
}

const MAX_RELEASE_COUNT = { perEnvironment: 5, total: 10 };
/** Routine items are cached for this multiple of the time that reading them took, which bounds their cost. */
const TTL_FACTOR = 20;
const routineItemCache = new LRUCache<string, Map<string, BacklogItem>>({ max: 100 });

/** Whether the random sample has reached this answer with the given model and prompt version. */
export function isSampleDone({ judgement }: LlmSampleRow, version: string): boolean {
  return judgement !== null && judgement.isSampled && judgement.version === version;
}

/** The newest releases of the busiest environment come first. */
async function listSampleItems(db: Db, { row: { project }, setting, llm }: ActiveJudge): Promise<BacklogItem[]> {
  const releases = await countAnswersByDimension(db, { project, expired: false }, ["environment", "release"]);
  const scopes = [...Map.groupBy(releases, ({ environment }) => environment)]
    .filter(([environment]) => environment !== EVAL_ENVIRONMENT)
    .sort(([, a], [, b]) => sumBy(b, ({ answers }) => answers) - sumBy(a, ({ answers }) => answers))
    .flatMap(([, group]) => group.toReversed().slice(0, MAX_RELEASE_COUNT.perEnvironment))
    .slice(0, MAX_RELEASE_COUNT.total);
  const items: BacklogItem[] = [];
  for (const { environment, release } of scopes) {
    for (const row of await selectLlmSample(db, { project, environment, release }, setting.releaseSampleSize)) {
      if (row.measured !== UNDIAGNOSED && !isSampleDone(row, getLlmVersion(llm.model)))
        items.push({ id: row.id, since: Math.floor(row.at / 1000), priority: JUDGE_PRIORITY.sample });
    }
  }
  return items;
}

async function listGroupItems(db: Db, judge: ActiveJudge, group: BacklogQuery["group"]): Promise<BacklogItem[]> {
  const rows = await selectUnjudgedAnswers(db, {
    project: judge.row.project,
    group,
    version: getLlmVersion(judge.llm.model),
    sampleBound: group === "all" ? getSampleBound(judge.setting) : undefined,
  });
  const priority = group === "complaints" ? JUDGE_PRIORITY.complaint : JUDGE_PRIORITY.routine;
  return rows.map(({ id, at }) => ({ id, since: Math.floor(at / 1000), priority }));
}

async function listRetryItems(db: Db, { row }: ActiveJudge): Promise<BacklogItem[]> {
  const judgements = await selectJudgements(db, row.project, "retry", MAX_BACKLOG_ANSWERS);
  return judgements.map(({ answerId, at }) => ({ id: answerId, since: at, priority: JUDGE_PRIORITY.routine }));
}

/** In the order in which they are judged. An answer that is in several groups has the priority of the first. */
async function listRoutineItems(db: Db, judge: ActiveJudge): Promise<BacklogItem[]> {
  const cacheKey = JSON.stringify([judge.row.project, judge.setting, judge.llmDigest]);
  const cached = routineItemCache.get(cacheKey);
  if (cached) return [...cached.values()];
  const startTime = performance.now();
  const items = [
    ...(judge.setting.samplePercent > 0 ? await listSampleItems(db, judge) : []),
    ...(await listGroupItems(db, judge, "flagged")),
    ...(await listGroupItems(db, judge, "unchecked")),
    ...(await listGroupItems(db, judge, "all")),
    ...(await listRetryItems(db, judge)),
  ];
  const itemsById = new Map<string, BacklogItem>();
  for (const item of items) itemsById.getOrInsert(item.id, item);
  routineItemCache.set(cacheKey, itemsById, { ttl: Math.ceil(TTL_FACTOR * (performance.now() - startTime)) });
  return [...itemsById.values()];
}

/** Call this when an answer's job is finished, so that a cached backlog does not queue it again. */
export function removeCachedItem(id: string): void {
  for (const itemsById of routineItemCache.values()) itemsById.delete(id);
}

/** The answers that the project's settings select for the judge, in order. Users' requests are in the job queue. */
export async function listBacklogItems(db: Db, judge: ActiveJudge, includeRoutine: boolean): Promise<BacklogItem[]> {
  const complaints = await listGroupItems(db, judge, "complaints");
  const complaintIds = new Set(complaints.map(({ id }) => id));
  const routineItems = includeRoutine ? await listRoutineItems(db, judge) : [];
  return [...complaints, ...routineItems.filter(({ id }) => !complaintIds.has(id))];
}

/** `oldestTime` is in milliseconds. */
export async function summarizeBacklog(db: Db, project: string): Promise<{ count: number; oldestTime?: number }> {
  const judge = await readJudgeState(db, project);
  if (!judge.llm) return { count: 0 };
  const { requested } = JUDGE_PRIORITY;
  const requests = await selectDueJobs(db, { kind: "judgement", project }, MAX_BACKLOG_ANSWERS, requested, requested);
  const items = [
    ...requests.map(({ id, dueAt }) => ({ id, since: Math.floor(dueAt / 1000) })),
    ...(await listBacklogItems(db, judge, true)),
  ];
  return {
    count: new Set(items.map(({ id }) => id)).size,
    oldestTime: items.toSorted((a, b) => a.since - b.since)[0]?.since,
  };
}
