import { expect, test } from "vitest";
import { enqueueJob, postponeJob, selectDueJobs } from "./jobs";
import { JUDGE_PRIORITY, replaceBacklogJobs } from "./judge-jobs";
import { openWriter } from "./open";
import { jobs } from "./schema";

test("a new backlog replaces the old one, but keeps a user's request and the backoff of a listed job", async () => {
  const { db } = await openWriter(":memory:", "db/migrations");
  const replaceBacklog = (...ids) =>
    replaceBacklogJobs(
      db,
      "p",
      ids.map((id) => ({ id, priority: JUDGE_PRIORITY.routine })),
    );
  const listDueJobs = () => selectDueJobs(db, { kind: "judgement", project: "p" }, 10);
  await replaceBacklog("failed", "old");
  await postponeJob(db, { ...(await listDueJobs())[0], failureCount: 1 }, 60_000);
  await enqueueJob(db, "judgement", { traceId: "requested", project: "p", id: "requested" });

  await replaceBacklog("z", "failed", "requested", "a");
  expect((await listDueJobs()).map(({ id }) => id)).toEqual(["requested", "z", "a"]);
  await replaceBacklog();
  expect(db.select().from(jobs).all()).toMatchObject([{ id: "requested", priority: JUDGE_PRIORITY.requested }]);
});
