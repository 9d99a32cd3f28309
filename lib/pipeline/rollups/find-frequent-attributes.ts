import { setImmediate } from "node:timers/promises";
import { selectAnswer } from "@/db/answers";
import { selectRollupTokens, type AttributeRollupRow } from "@/db/attribute-rollups";
import type { Db } from "@/db/db";
import { selectAnswerSummaries } from "@/db/list-answers";
import { selectQuarantinedTrace } from "@/db/quarantine";
import { selectSampledAnswerIds } from "@/db/release-samples";
import { loadAnswer } from "@/lib/pipeline/load-answer";
import { METADATA_PREFIX, type AttributeFilter } from "@/lib/pipeline/views/filter";
import { listMetadataEntries } from "@/lib/pipeline/views/metadata";
import { chooseAttributes } from "./choose-attributes";

/** Fewer answers than this are counted row by row in about 30 ms. */
export const MIN_ROLLUP_ANSWERS = 3000;
const SAMPLE_SIZE = 400;

async function loadAttributes(db: Db, answerId: string): Promise<AttributeFilter[]> {
  const row = await selectAnswer(db, answerId);
  if (!row || (await selectQuarantinedTrace(db, row.traceId))) return [];
  const { userId, sessionId } = row;
  const entries = listMetadataEntries((await loadAnswer(db, row))?.answer.metadata ?? {});
  return [
    ...(userId ? [{ userId }] : []),
    ...(sessionId ? [{ sessionId }] : []),
    ...entries.filter(({ isFilterable }) => isFilterable).map(({ key, value }) => ({ [METADATA_PREFIX + key]: value })),
  ];
}

/** Finds the users, sessions and metadata values of `project` that have many answers and no rollups yet. */
export async function findFrequentAttributes(db: Db, project: string): Promise<AttributeRollupRow[]> {
  const sample: AttributeFilter[][] = [];
  for (const id of await selectSampledAnswerIds(db, project, SAMPLE_SIZE)) {
    sample.push(await loadAttributes(db, id));
    await setImmediate();
  }
  const rollups: AttributeRollupRow[] = [];
  for (const { token, filter } of chooseAttributes(sample, await selectRollupTokens(db, project))) {
    const { length } = await selectAnswerSummaries(db, { ...filter, project }, { limit: MIN_ROLLUP_ANSWERS });
    if (length === MIN_ROLLUP_ANSWERS) rollups.push({ project, token, backfill: { filter } });
  }
  return rollups;
}
