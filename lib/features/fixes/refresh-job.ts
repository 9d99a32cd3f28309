import { countRollupRows } from "@/db/counts";
import { isFailure } from "@/lib/diagnosis/diagnosis";
import { UNDIAGNOSED } from "@/lib/pipeline/views/filter";
import type { Job } from "@/lib/server/job";
import { sumBy } from "@/lib/shared/stats/summaries";
import { countFailures, MAX_CACHE_AGE_MS, MIN_CACHED_ANSWER_COUNT } from "./count-failures";
import { buildFixGroups } from "./fix-groups";

const INTERVAL_MS = 5000;

/** Renews the cached fix list of each large project before it expires, so that no request waits for its counts. */
export const fixListJob: Job = {
  name: "counting fix groups",
  everyMs: INTERVAL_MS,
  async run({ db }) {
    const rows = await countRollupRows(db, { expired: false }, ["project", "cause"]);
    const failureRows = rows.filter(({ cause }) => cause !== UNDIAGNOSED && isFailure(cause));
    for (const [project, projectRows] of Map.groupBy(failureRows, (row) => row.project)) {
      if (sumBy(projectRows, ({ answers }) => answers) <= MIN_CACHED_ANSWER_COUNT) continue;
      const { descriptions } = await countFailures(db, { project }, MAX_CACHE_AGE_MS - INTERVAL_MS);
      if (descriptions.size === 0) await buildFixGroups(db, { project });
    }
  },
};
