import { countAnswersByDimension } from "@/db/counts";
import { selectDueJobs } from "@/db/jobs";
import { JUDGE_PRIORITY } from "@/db/judge-jobs";
import { readSettings } from "@/db/project-settings";
import { readEnvironmentLlm } from "@/lib/shared/outbound/llm-setting";
import type { Job, JobContext, JobHandler } from "@/lib/server/job";
import { listBacklogItems } from "./backlog";
import { createJudgeClient, type JudgeClient } from "./judge-client";
import { judgeSetting } from "./judge-setting";
import { getCallLimit, type JudgeState, readJudgeState } from "./judge-state";

/** The backlog changes with settings and reviews, so only this many items are queued in each run of `judgeJob`. */
const MAX_QUEUED_ITEMS = 250;

const clientsByProject = new Map<string, JudgeClient>();

async function enqueueBacklog({ db, writer }: JobContext, judge: JudgeState): Promise<void> {
  const { project, calls } = judge.row;
  const hasRoutineBudget = calls < getCallLimit(judge.setting, false);
  const items = judge.state === "running" ? await listBacklogItems(db, judge, hasRoutineBudget) : [];
  const nextItems = items.slice(0, MAX_QUEUED_ITEMS);
  const queuedJobs = await selectDueJobs(
    db,
    { kind: "judgement", project },
    MAX_QUEUED_ITEMS,
    JUDGE_PRIORITY.complaint,
  );
  const isPrefix = queuedJobs.every(
    ({ id, priority }, index) => id === items[index]?.id && priority === items[index].priority,
  );
  if (!isPrefix || queuedJobs.length < Math.min(nextItems.length, MAX_QUEUED_ITEMS / 2))
    await writer.replaceBacklogJobs(project, nextItems);
}

/** Queues the next calls of each project whose judge is on, and keeps a client for it. */
export const judgeJob: Job = {
  name: "judging",
  everyMs: 1000,
  async run(context) {
    const { db } = context;
    const projects = new Set([
      ...clientsByProject.keys(),
      ...(await readSettings(db, judgeSetting)).keys(),
      ...(readEnvironmentLlm() ? await countAnswersByDimension(db, {}, ["project"]) : []).map(({ project }) => project),
    ]);
    for (const project of projects) {
      const judge = await readJudgeState(db, project);
      const client = clientsByProject.get(project);
      if (client && client.llmDigest !== judge.llmDigest) {
        client.close();
        clientsByProject.delete(project);
      }
      await enqueueBacklog(context, judge);
      if (judge.llm)
        clientsByProject.getOrInsertComputed(project, () => createJudgeClient(context, judge)).update(judge);
    }
  },
};

export const judgementHandler: JobHandler = {
  concurrency: (project) => clientsByProject.get(project)?.getConcurrency() ?? 0,
  run: async (_, job) => (await clientsByProject.get(job.project)?.runJob(job)) ?? true,
};
