import { hash } from "node:crypto";
import type { AnswerRow } from "@/db/answers";
import { insertChunks } from "@/db/chunks";
import { createCounterWrite } from "@/db/counters";
import type { Db } from "@/db/db";
import { addUsage, insertDocuments, selectStoredKeys, type UsageDelta } from "@/db/documents";
import { selectMissingTextKeys } from "@/db/fragments";
import { enqueueLookup } from "@/db/lookups";
import { getMonotonicTimestamp } from "@/db/timestamp";
import type { Passage } from "@/lib/assembly/answer";
import { formatDocumentName, getDocumentKey, KEY_LENGTH } from "@/lib/assembly/chunk-keys";
import { getPassageSource } from "@/lib/assembly/passage-source";
import { unpackChunkUsage } from "@/lib/diagnosis/chunk-usage";
import { TEXT_KEY_BYTES } from "@/lib/ingest/otlp/fragment";
import { loadMarks, type FindMarks } from "./match-marks";

type UsageRow = Pick<AnswerRow, "project" | "traceId" | "id" | "at" | "uses">;
export type NewAnswer = UsageRow & { passages: Map<string, Passage> };

const MAX_LABEL_LENGTH = 300;

/** Keeps the labels that name a chunk and its edition, and not the embeddings or whole pages that some stores add. */
function extractLabels({ metadata }: Passage): Passage["metadata"] {
  const labels = Object.entries(metadata).filter(
    ([, v]) => typeof v !== "object" && String(v).length <= MAX_LABEL_LENGTH,
  );
  return Object.fromEntries(labels.slice(0, 20));
}

/** Inserts the documents and chunks of `project` that have been retrieved for the first time. */
async function insertUsageTargets(
  db: Db,
  project: string,
  targets: (UsageDelta & { passage: Passage })[],
): Promise<void> {
  const documentRows = targets
    .filter(({ key }) => key.length === KEY_LENGTH.document)
    .map(({ passage, ...usage }) => {
      const source = getPassageSource(passage)?.slice(0, 2000).toWellFormed() ?? null;
      return { ...usage, name: formatDocumentName(passage), source, hash: null, origin: null };
    });
  await insertDocuments(db, documentRows);
  const newChunks = targets
    .filter(({ key }) => key.length !== KEY_LENGTH.document)
    .map((target) => ({ ...target, textKey: hash("sha256", target.passage.text).slice(0, TEXT_KEY_BYTES * 2) }));
  const missingTextKeys = new Set(
    await selectMissingTextKeys(
      db,
      project,
      newChunks.map(({ textKey }) => textKey),
    ),
  );
  const chunkRows = newChunks.map(({ passage, textKey, ...usage }) => ({
    ...usage,
    ...(missingTextKeys.has(textKey) ? { textKey: null, text: passage.text } : { textKey, text: null }),
    uploaded: false,
    seq: getMonotonicTimestamp(),
    id: passage.id,
    metadata: extractLabels(passage),
    embedding: null,
  }));
  await insertChunks(db, chunkRows);
}

interface UsageChanges {
  deltas: Map<string, UsageDelta>;
  /** By key, a passage of each chunk and document that may have no row yet. */
  passages: Map<string, Passage>;
}

function mergeDelta(deltas: UsageChanges["deltas"], delta: UsageDelta): void {
  const merged = deltas.getOrInsert(delta.key, delta);
  if (merged === delta) return;
  merged.retrieved += delta.retrieved;
  merged.shown += delta.shown;
  merged.used += delta.used;
  merged.firstAt = Math.min(merged.firstAt, delta.firstAt);
}

const applyUsageChanges = createCounterWrite<UsageChanges>("chunkUsage", {
  async compact(db, changes) {
    for (const key of await selectStoredKeys(db, [...changes.deltas.values()])) changes.passages.delete(key);
    return changes;
  },
  async apply(db, batches) {
    const { deltas, passages } = batches[0]!;
    for (const batch of batches.slice(1)) {
      for (const delta of batch.deltas.values()) mergeDelta(deltas, delta);
      for (const [key, passage] of batch.passages) passages.set(key, passage);
    }
    const newTargets = (await addUsage(db, [...deltas.values()])).flatMap((usage) => {
      const passage = passages.get(usage.key);
      return passage && usage.retrieved > 0 ? { ...usage, passage } : [];
    });
    for (const [project, targets] of Map.groupBy(newTargets, (target) => target.project))
      await insertUsageTargets(db, project, targets);
  },
});

/** Updates the usage counts of chunks and documents, with one write each regardless of how many answers use it. */
export async function updateChunkUsage(db: Db, added: NewAnswer[], removed: UsageRow[]): Promise<void> {
  const { deltas, passages }: UsageChanges = { deltas: new Map(), passages: new Map() };
  const markFinders = new Map<string, FindMarks>();

  function accumulateUsage({ project, at, uses }: UsageRow, sign: 1 | -1): Map<string, number> {
    const levels = unpackChunkUsage(uses);
    for (const [key, level] of levels)
      mergeDelta(deltas, {
        project,
        key,
        retrieved: sign,
        shown: level > 0 ? sign : 0,
        used: level > 1 ? sign : 0,
        firstAt: at,
      });
    return levels;
  }

  for (const row of removed) accumulateUsage(row, -1);
  for (const row of added) {
    const levels = accumulateUsage(row, 1);
    if (!markFinders.has(row.project)) markFinders.set(row.project, await loadMarks(db, row.project));
    for (const [key, passage] of row.passages) {
      passages.set(key, passage).set(getDocumentKey(key), passage);
      if (levels.get(key) && markFinders.get(row.project)!(key, passage).length)
        await enqueueLookup(db, row, "flagged");
    }
  }
  await applyUsageChanges(db, { deltas, passages });
}

/** Subtracts the usage of `deleted` answers. A chunk or document that no other answer retrieved is deleted too. */
export async function removeChunkUsage(db: Db, deleted: UsageRow[]): Promise<void> {
  await updateChunkUsage(db, [], deleted);
}
