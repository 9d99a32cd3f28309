import { selectAnswer } from "@/db/answers";
import type { JobRow } from "@/db/jobs";
import { getUrgency, selectDueLookups } from "@/db/lookups";
import { areModelsStarting } from "@/lib/diagnosis/model/models-state";
import type { Job, JobContext } from "@/lib/server/job";
import { computeLookup } from "./compute-lookup";
import { confirmCandidates } from "./confirm-candidates";
import { LookupBatch, REQUEUE_OPTIONS } from "./lookup-batch";
import { getIndexedText, type PassageIndex } from "./search/passage-index";

const BATCH_SIZE = { lookups: 4, passages: 32 };
/** A look-up that nobody awaits waits for at most this many embeddings. With more pending, it is repeated later. */
const MAX_AWAITED_EMBEDDINGS = 2000;

/** The projects whose passages are being embedded, and whether a look-up has searched the incomplete index. */
const incompleteProjects = new Map<string, { wasSearched: boolean }>();

async function embedPendingPassages(
  { writer, models }: JobContext,
  project: string,
  index: PassageIndex,
): Promise<void> {
  const vectors = index.partitions.findLast((partition) => partition.vectors.pendingKeys.size > 0)?.vectors;
  if (!vectors) return;
  const keys = [...vectors.pendingKeys.values().take(BATCH_SIZE.passages)];
  const passages = await index.fetchPassages(keys);
  const embeddings = await models.embedTexts(passages.map(getIndexedText));
  const rows = passages.map(({ key }, position) => ({ key, embedding: embeddings[position]! }));
  await writer.storeChunkEmbeddings(project, rows);
  // Some of the keys may belong to deleted passages.
  for (const key of keys) vectors.pendingKeys.delete(key);
  for (const { key, embedding } of rows) vectors.add(key, embedding);
}

/** The last stage of a look-up, which finds and confirms the needed passage. It also embeds the passages to search. */
export const passageJob: Job = {
  name: "passages",
  everyMs: 200,
  async run(job) {
    const { db, writer, scheduler, models } = job;
    const isBusy = !scheduler.canRun("backgroundLookups");
    const entries = await selectDueLookups(db, "passage", BATCH_SIZE.lookups, isBusy);
    if (entries.length === 0 && (isBusy || incompleteProjects.size === 0)) return false;
    const modelsState = await models.getState();
    if (areModelsStarting(modelsState)) return false;
    const batch = new LookupBatch(job, modelsState);
    const hasEmbedder = modelsState.state === "ready";

    const dueEntries: JobRow[] = [];
    for (const entry of entries) {
      const project = (await selectAnswer(db, entry.id))?.project;
      const pendingCount = hasEmbedder && project ? (await batch.loadContext(project)).passageIndex.pendingCount : 0;
      const isDue = getUrgency(entry) === "awaited" || pendingCount === 0 || pendingCount > MAX_AWAITED_EMBEDDINGS;
      if (isDue) dueEntries.push(entry);
      if (pendingCount > 0) incompleteProjects.getOrInsert(project!, { wasSearched: false }).wasSearched ||= isDue;
    }
    await Promise.all(
      dueEntries.map((entry) =>
        batch.runLookup(entry, (row, context) =>
          computeLookup(db, row, context, {
            confirmPassage: (request) => confirmCandidates(job, row, context, request),
          }),
        ),
      ),
    );
    if (batch.results.length > 0) await writer.storeLookups(batch.results);

    if (!hasEmbedder || isBusy) return batch.results.length > 0;
    for (const [project, { wasSearched }] of incompleteProjects) {
      const { passageIndex } = await batch.loadContext(project);
      await embedPendingPassages(job, project, passageIndex);
      if (passageIndex.pendingCount > 0) continue;
      incompleteProjects.delete(project);
      if (wasSearched) await writer.enqueueLatestLookups(project, { ...REQUEUE_OPTIONS, stage: "passage" });
    }
    return true;
  },
};
