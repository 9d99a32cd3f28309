import { expect, test, vi } from "vitest";
import { openWriter } from "@/db/open";
import { enqueueTraces } from "@/db/analysis-jobs";
import { countQueueLengths } from "@/db/queue-lengths";
import { getBacklog, MAX_INLINE_COUNT } from "./backlog";

test("a short queue is counted directly, and a long one exactly, by the background thread", async () => {
  const { db } = await openWriter(":memory:", "db/migrations");
  const reports = { countQueueLengths: vi.fn(() => countQueueLengths(db)) };
  const fillQueue = (length) =>
    enqueueTraces(
      db,
      Array.from({ length }, (_, i) => ({ traceId: `${i}`, dueAt: 0, revision: 1 })),
    );

  await fillQueue(3);
  expect(await getBacklog({ db, reports }, false)).toEqual({ traces: 3, lookups: 0, feedback: 0 });
  expect(reports.countQueueLengths).not.toHaveBeenCalled();

  await fillQueue(MAX_INLINE_COUNT + 7);
  expect((await countQueueLengths(db, MAX_INLINE_COUNT)).traces).toBe(MAX_INLINE_COUNT);
  expect(await getBacklog({ db, reports }, false)).toEqual({ traces: MAX_INLINE_COUNT + 7, lookups: 0, feedback: 0 });
});
