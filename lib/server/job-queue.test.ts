import { expect, onTestFinished, test, vi } from "vitest";
import { dequeueJob, enqueueJob, postponeJob } from "@/db/jobs";
import { openWriter } from "@/db/open";
import { jobs } from "@/db/schema";
import { runJobQueue } from "./job-queue";

/** Queues an alert job for each of `entries`, and runs `handler` on `nodeCount` nodes that all act as the leader. */
async function startQueue(entries, handler, nodeCount = 1) {
  const { db } = await openWriter(":memory:", "db/migrations");
  for (const entry of entries) await enqueueJob(db, "alert", entry);
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const writer = { dequeueJob: dequeueJob.bind(null, db), postponeJob: postponeJob.bind(null, db) };
  for (let index = 0; index < nodeCount; index++)
    void runJobQueue({ db, writer, signal: controller.signal }, { alert: handler }, async () => true);
  return () => db.select().from(jobs).all();
}

test("a failed job is retried after its backoff, and a hung one delays no other project", async () => {
  vi.spyOn(console, "error").mockReturnValue();
  const run = vi.fn((_, { id }) => (id === "hung" ? new Promise(() => {}) : Promise.reject(new Error("refused"))));
  const entries = [{ project: "a", id: "hung" }, { project: "b" }, { project: "b", id: "late", failureCount: 20 }];
  const listJobs = await startQueue(entries, { run, backoff: { firstMs: 1, maxMs: 3_600_000 } });
  await expect.poll(listJobs).toSatisfy((all) => all.some(({ id, failureCount }) => id === "" && failureCount > 1));
  expect(run.mock.calls.map(([, { id }]) => id).filter(Boolean)).toEqual(["hung", "late"]);
});

test("a leased job runs on one node, and runs again if it is queued meanwhile", async () => {
  const run = vi.fn(async () => {}).mockImplementationOnce(({ db }) => enqueueJob(db, "alert"));
  const listJobs = await startQueue([{}], { run, leaseMs: 3_600_000 }, 2);
  await expect.poll(listJobs).toEqual([]);
  expect(run).toHaveBeenCalledTimes(2);
});

test("a slow job does not block other jobs, and a concurrency of 0 pauses the jobs", async () => {
  const run = vi.fn((_, { id }) => (id === "slow" ? new Promise(() => {}) : Promise.resolve()));
  const concurrency = vi.fn(() => 0);
  const listJobs = await startQueue(
    ["slow", "a", "b", "c"].map((id) => ({ id })),
    { run, concurrency },
  );
  await expect.poll(() => concurrency.mock.calls.length).toBeGreaterThan(1);
  expect(run).not.toHaveBeenCalled();
  concurrency.mockReturnValue(2);
  await expect.poll(listJobs).toMatchObject([{ id: "slow" }]);
  expect(run.mock.calls.map(([, { id }]) => id)).toEqual(["slow", "a", "b", "c"]);
});
