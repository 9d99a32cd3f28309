import { LRUCache } from "lru-cache";
import { selectEmptyRollups, selectIncompleteRollup } from "@/db/attribute-rollups";
import { countRollupRows } from "@/db/counts";
import type { Job } from "@/lib/server/job";
import { findFrequentAttributes, MIN_ROLLUP_ANSWERS } from "./find-frequent-attributes";

/** A project is sampled again after `ttl` milliseconds, or when its number of answers has grown by `growth`. */
const RESAMPLING = { ttl: 86_400_000, growth: 1.25 };
const answerCountsAtSampling = new LRUCache<string, number>({ max: 10_000, ttl: RESAMPLING.ttl });

export const rollupJob: Job = {
  name: "counting frequent attributes",
  everyMs: 30_000,
  async run({ db, writer }) {
    if (await selectIncompleteRollup(db)) return await writer.backfillAttributeRollup();
    if ((await selectEmptyRollups(db)).length > 0) await writer.deleteEmptyRollups();
    for (const { project, answers } of await countRollupRows(db, {}, ["project"])) {
      if (answers < (answerCountsAtSampling.get(project) ?? MIN_ROLLUP_ANSWERS) * RESAMPLING.growth) continue;
      answerCountsAtSampling.set(project, answers);
      for (const rollup of await findFrequentAttributes(db, project)) await writer.insertAttributeRollup(rollup);
      return true;
    }
    return false;
  },
};
