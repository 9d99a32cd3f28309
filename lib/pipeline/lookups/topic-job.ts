import { LRUCache } from "lru-cache";
import type { Db } from "@/db/db";
import { selectDueLookups } from "@/db/lookups";
import { areModelsStarting } from "@/lib/diagnosis/model/models-state";
import type { Job } from "@/lib/server/job";
import { computeLookup, type ModelSteps } from "./compute-lookup";
import { listQuestionTurns } from "./embed-question";
import { embedTopic } from "./embed-topic";
import { LookupBatch, REQUEUE_OPTIONS } from "./lookup-batch";
import { selectTopicFixes, TOPIC_CACHE_OPTIONS } from "./lookup-context";
import { TopicClusters } from "./topic-clusters";

const BATCH_SIZE = 32;
/**
 * Early questions are assigned while the topics are still small. They are assigned again whenever this share of a
 * project's questions is new.
 */
const MIN_NEW_SHARE = 0.2;

const clusterCache = new LRUCache<string, TopicClusters>(TOPIC_CACHE_OPTIONS);
/** By project: the questions embedded since the last reassignment. */
const newQuestionCounts = new Map<string, number>();

async function loadClusters(db: Db, project: string): Promise<TopicClusters> {
  const clusters = new TopicClusters();
  for (const { answerId, embedding, topic } of await selectTopicFixes(db, project))
    if (embedding && topic) clusters.add(answerId, embedding, topic);
  return clusters;
}

/** The second stage of a look-up, which groups questions by their embeddings. */
export const topicJob: Job = {
  name: "topics",
  everyMs: 200,
  async run(job) {
    const { db, writer, scheduler, models } = job;
    const entries = await selectDueLookups(db, "topic", BATCH_SIZE, !scheduler.canRun("backgroundLookups"));
    if (entries.length === 0) return false;
    const modelsState = await models.getState();
    if (areModelsStarting(modelsState)) return false;

    // The cache may expire only between batches, when the database has every assignment.
    const clustersByProject = new Map<string, Promise<TopicClusters>>();
    const getClusters = (project: string): Promise<TopicClusters> =>
      clustersByProject.getOrInsertComputed(project, async () => {
        const clusters = clusterCache.get(project) ?? (await loadClusters(db, project));
        clusterCache.set(project, clusters, { noUpdateTTL: true });
        return clusters;
      });
    const createSteps = (answerId: string, project: string): ModelSteps => ({
      async assignTopic(answer, topic, isPinned) {
        if (!topic.embedding) newQuestionCounts.set(project, (newQuestionCounts.get(project) ?? 0) + 1);
        const { embedding, context } = await embedTopic(answer, topic, models.embedTexts);
        const isFollowUp = listQuestionTurns(answer).length > 1;
        const clusters = await getClusters(project);
        if (isPinned) clusters.add(answerId, embedding, topic.topic);
        return {
          ...topic,
          context,
          embedding,
          topic: isPinned ? topic.topic : clusters.assign(answerId, embedding, topic.topic, { isFollowUp }),
        };
      },
    });
    const batch = new LookupBatch(job, modelsState);
    // Concurrently, so that the model process gets the requests together.
    await Promise.all(
      entries.map((entry) =>
        batch.runLookup(entry, (row, lookupContext) =>
          computeLookup(db, row, lookupContext, modelsState.state === "ready" ? createSteps(row.id, row.project) : {}),
        ),
      ),
    );
    const writes = [writer.storeLookups(batch.results)];
    for (const [project, count] of entries.length < BATCH_SIZE ? newQuestionCounts : []) {
      if (count < MIN_NEW_SHARE * (await getClusters(project)).size) continue;
      newQuestionCounts.delete(project);
      writes.push(writer.enqueueLatestLookups(project, { ...REQUEUE_OPTIONS, stage: "topic" }));
    }
    await Promise.all(writes);
    return batch.results.length > 0;
  },
};
