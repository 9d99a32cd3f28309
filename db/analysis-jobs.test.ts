import { expect, test, vi } from "vitest";
import { openWriter } from "./open";
import { acceptAnalyses, selectDueTraceIds, claimTraces, enqueueTraces } from "./analysis-jobs";

test("a trace that keeps receiving spans becomes due, and its outdated analysis is stored", async () => {
  const { db } = await openWriter(":memory:", "db/migrations");
  const clock = vi.spyOn(Date, "now");
  const enqueueRevision = (revision) => {
    clock.mockReturnValue(revision * 700);
    return enqueueTraces(db, [{ traceId: "t", revision, dueAt: Date.now() + 1000 }]);
  };
  const isAccepted = async (revision) => (await acceptAnalyses(db, [{ traceId: "t", revision }])).length === 1;
  await enqueueRevision(1);
  await enqueueRevision(2);
  expect(await selectDueTraceIds(db, Date.now(), 1)).toEqual([]);
  expect(await isAccepted(1)).toBe(false);

  for (const revision of [3, 4, 5]) await enqueueRevision(revision);
  expect(await selectDueTraceIds(db, Date.now(), 1)).toEqual(["t"]);
  expect(await isAccepted(4)).toBe(true);

  clock.mockReturnValue(10_000);
  expect(await isAccepted(3)).toBe(false);
  expect(await isAccepted(5)).toBe(true);
  expect(await selectDueTraceIds(db, Date.now(), 1)).toEqual([]);
});

test("the back of the queue leaves the first traces to the front", async () => {
  const { db } = await openWriter(":memory:", "db/migrations");
  await enqueueTraces(
    db,
    Array.from({ length: 802 }, (_, index) => ({ traceId: `t${index}`, revision: 1, dueAt: index })),
  );
  expect(await claimTraces(db, 1000, 5, "back")).toEqual(["t801", "t800"]);
  expect(await claimTraces(db, 1000, 2, "front")).toEqual(["t0", "t1"]);
});
