import * as z from "zod";
import type { Db } from "@/db/db";
import { EXPIRED_ANSWER_BYTES, selectExcessExpiredDay } from "@/db/expired-answers";
import { readSettings } from "@/db/project-settings";
import {
  countExpirableAnswers,
  selectExpirableFragments,
  selectOrphanVoteTraceIds,
  type FragmentArrival,
  type ExpiryScope,
} from "@/db/retention";
import { getTotals } from "@/db/settings";
import { getUsedBytes } from "@/db/space";
import { ALL_PROJECTS } from "@/lib/shared/caller";
import { NO_PROJECT } from "@/lib/ingest/otlp/pack-batch";
import type { Setting } from "@/lib/shared/setting";
import type { Job, JobContext } from "@/lib/server/job";
import { purgeDeletedData } from "./purge-deleted-data";

export const retentionDaysSchema = z.number().positive().max(36_500);
const schema = z.object({ days: retentionDaysSchema.optional() });
export const RETENTION_SETTING: Setting<z.infer<typeof schema>> = { name: "retention", schema };

const DAY_MS = 86_400_000;

/** Votes and scores wait at least this long for their trace. */
const ORPHAN_DAYS = 30;

/** The share of `--max-gb` that the records of expired answers may take. */
const EXPIRED_ANSWERS_SHARE = 0.1;

/** Deletes the oldest traces in `scope`, a few at a time, up to `limit`. Returns how many were deleted. */
async function expireOldestTraces(
  { db, writer, signal }: JobContext,
  scope: ExpiryScope,
  limit = Infinity,
): Promise<number> {
  let count = 0;
  for (let page: FragmentArrival[] = []; count < limit && !signal.aborted;) {
    page = await selectExpirableFragments(db, page.at(-1), scope);
    if (!page.length) break;
    const traceIds = [...new Set(page.map(({ traceId }) => traceId))].slice(0, limit - count);
    await writer.expireTraces(traceIds);
    count += traceIds.length;
  }
  if (count) await writer.insertAuditEntry("retention", scope.project ?? ALL_PROJECTS, `Deleted ${count} old traces`);
  return count;
}

const computeCutoff = (days: number): number => Math.floor(Date.now() - days * DAY_MS);

/** For each project with a retention period, the arrival time in milliseconds before which its traces are deleted. */
async function loadCutoffs(db: Db): Promise<Map<string, number>> {
  const settings = [...(await readSettings(db, RETENTION_SETTING))];
  return new Map(settings.flatMap(([project, { days }]) => (days ? [[project, computeCutoff(days)]] : [])));
}

/** How many answers of `project` a retention period of `days` would delete now. */
export async function countExpiringAnswers(db: Db, project: string, days: number): Promise<number> {
  const before = computeCutoff(days);
  return await countExpirableAnswers(db, { before, project, cutoffs: (await loadCutoffs(db)).set(project, before) });
}

async function expireByAge(context: JobContext): Promise<void> {
  const { db, writer, signal } = context;
  const cutoffs = await loadCutoffs(db);
  if (!cutoffs.size) return;
  for (const [project, before] of cutoffs) await expireOldestTraces(context, { before, project, cutoffs });

  const before = Math.min(computeCutoff(ORPHAN_DAYS), ...cutoffs.values());
  await expireOldestTraces(context, { before, project: NO_PROJECT, cutoffs: new Map() });
  for (let votes; !signal.aborted && (votes = await selectOrphanVoteTraceIds(db, before)).length;)
    await writer.expireTraces(votes);
}

async function expireBySize(context: JobContext): Promise<void> {
  const { db, config, writer } = context;
  const limit = (config.maxGb ?? Infinity) * 1e9;
  while ((await getUsedBytes(db)) > limit) {
    const excessDay = await selectExcessExpiredDay(
      db,
      Math.ceil((limit * EXPIRED_ANSWERS_SHARE) / EXPIRED_ANSWER_BYTES),
    );
    if (excessDay !== undefined) await writer.pruneExpiredAnswers(excessDay);
    // The size is accurate only after deleted data has been purged.
    await purgeDeletedData(context);
    const usedBytes = await getUsedBytes(db);
    // Targets 10% below the limit, so that it rarely runs.
    const share = usedBytes > limit ? 1 - (0.9 * limit) / usedBytes : 0;
    const maxTraceCount = Math.ceil(share * Math.max((await getTotals(db)).answers, 200));
    if (!(await expireOldestTraces(context, { before: Date.now() }, maxTraceCount))) break;
  }
}

let lastRun = { at: 0, settings: "" };

/** Runs immediately when a setting changes or the size limit is exceeded, and otherwise every hour. */
export const retentionJob: Job = {
  name: "retention",
  everyMs: 1000,
  async run(context) {
    const settings = JSON.stringify([...(await readSettings(context.db, RETENTION_SETTING))]);
    const elapsedMs = Date.now() - lastRun.at;
    const isOverSizeLimit =
      context.config.maxGb !== undefined &&
      elapsedMs > 5000 &&
      (await getUsedBytes(context.db)) > context.config.maxGb * 1e9;
    if (isOverSizeLimit || settings !== lastRun.settings || elapsedMs > DAY_MS / 24) {
      await expireByAge(context);
      await expireBySize(context);
      lastRun = { at: Date.now(), settings };
    }
    await purgeDeletedData(context);
  },
};
