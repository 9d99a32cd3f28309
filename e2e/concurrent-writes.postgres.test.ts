import { fork } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import pg from "pg";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { callApiOrThrow } from "./auth-client";
import { buildRagSpans, generateTraceId, REFUNDS, sendSpans } from "./otlp";
import { ensureTestDatabase, runQuery } from "./postgres";
import { spawnServer } from "./server";
import { startSharedServer } from "./shared-server";

const firstNode = await startSharedServer();
const secondNode = await spawnServer({ data: firstNode.data });
afterAll(() => secondNode.stop());
const nodes = [firstNode, secondNode];
const databaseUrl = await ensureTestDatabase(firstNode.data);
const queryRows = (query) => runQuery(databaseUrl, query);

/** All traces start at the same time, and they share a few chunks. */
const buildTraces = (count, userId = "kept", hasFailures = true) =>
  Array.from({ length: count }, (_, n) =>
    buildRagSpans(generateTraceId(), {
      answer: hasFailures && n % 2 ? REFUNDS.replace("14", "60") : REFUNDS,
      chunks: [REFUNDS, `Returns of type ${n % 5} are free.`],
      root: { "user.id": userId },
    }),
  );

test("two workers share the queue, and diagnose each answer once", async () => {
  await sendSpans(firstNode, buildTraces(30).flat(), { "service.name": "workers" });
  await firstNode.waitUntilIdle();
  const env = { ...process.env, RAGCAUSE_DATABASE_URL: databaseUrl };
  const workers = [1, 2].map(() =>
    fork(`${import.meta.dirname}/run-mock-worker.ts`, {
      env,
      execArgv: ["--import", "tsx"],
      stdio: ["ignore", "pipe", "inherit", "ipc"],
    }),
  );
  onTestFinished(() => workers.forEach((worker) => worker.kill()));
  await Promise.all(workers.map((worker) => once(worker, "message")));
  await expect
    .poll(() => firstNode.get("/api/v1/status"))
    .toMatchObject({ models: { state: "remote" }, pending: { diagnosis: 30 } });

  for (const worker of workers) worker.send("start");
  const outputs = await Promise.all(workers.map((worker) => text(worker.stdout)));
  const { items } = await firstNode.get("/api/v1/answers?project=workers&checker=models");
  expect(items).toHaveLength(30);
  expect(outputs.join("").trim().split("\n").sort()).toEqual(items.map(({ id }) => id).sort());
  expect(outputs).not.toContain("");
});

test("a node stores results while a write of another node is blocked", async () => {
  const [blockedSpans, otherSpans] = [1, 2].map(() => buildRagSpans(generateTraceId()));
  await sendSpans(firstNode, blockedSpans, { "service.name": "blocked" });
  const { id, traceId } = await firstNode.getAnswerByTraceId(blockedSpans[0].traceId);
  const client = new pg.Client(databaseUrl);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`begin; select from answers where trace_id = '${traceId}' for update`);
  const review = firstNode.post(`/api/v1/answers/${id}/review`, { cause: "none" });
  const traceLockQuery = `select from pg_locks join pg_database d on d.oid = database where classid = 7402 and datname = current_database()`;
  await expect.poll(() => queryRows(traceLockQuery)).toHaveLength(1);

  // The first node may claim a trace and block on it, so this sends traces until the second node has stored one.
  await expect
    .poll(async () => {
      const otherTraceId = generateTraceId();
      await sendSpans(
        secondNode,
        otherSpans.map((span) => ({ ...span, traceId: otherTraceId })),
        { "service.name": "other" },
      );
      return (await secondNode.get("/api/v1/answers?project=other")).items.length;
    })
    .toBeGreaterThan(0);
  await client.query("rollback");
  expect((await review).ok).toBe(true);
});

test("nodes store results while the counters are locked, and a review and an erasure count them first", async () => {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  onTestFinished(() => client.end());
  const selectColumn = async (query) => (await client.query({ text: query, rowMode: "array" })).rows.flat().map(Number);
  const selectRetrievedCounts = () => selectColumn("select retrieved from chunks where project = 'deltas' order by 1");

  async function storeWhileLocked(userId, expectedAnswerCount) {
    await firstNode.waitUntilIdle();
    await client.query("select pg_advisory_lock(7401, 4)");
    // The look-up of a failure would wait for the lock, and block the other writes of its node.
    for (const node of nodes) await sendSpans(node, buildTraces(5, userId, false).flat(), { "service.name": "deltas" });
    await expect
      .poll(() => selectColumn("select count(*) from answers where project = 'deltas'"))
      .toEqual([expectedAnswerCount]);
    expect(await selectColumn("select count(*) from jobs where kind = 'lookup'")).toEqual([0]);
  }

  await storeWhileLocked("kept", 10);
  expect((await secondNode.get("/api/v1/status")).pending.assembly).toBeGreaterThan(0);
  expect(await selectRetrievedCounts()).toEqual([]);
  const [{ id }] = (await client.query("select id from answers where project = 'deltas' limit 1")).rows;
  const review = callApiOrThrow(firstNode, `POST /answers/${id}/review`, { cause: "mismatch" });
  await client.query("select pg_advisory_unlock(7401, 4)");
  await review;
  expect((await secondNode.get("/api/v1/answers?project=deltas&reviewed=false")).items).toHaveLength(9);
  expect(await selectRetrievedCounts()).toEqual([2, 2, 2, 2, 2, 10]);

  await storeWhileLocked("erased", 20);
  await callApiOrThrow(secondNode, "POST /end-users/delete?project=deltas", { userId: "erased" });
  await expect.poll(() => selectColumn("select count(*) from answers where project = 'deltas'")).toEqual([10]);
  expect(await selectColumn("select count(*) from counter_deltas")).toEqual([0]);
  expect(await selectRetrievedCounts()).toEqual([2, 2, 2, 2, 2, 10]);
  await client.query("select pg_advisory_unlock(7401, 4)");
  // Every remaining write of the erasure's job would apply the deltas.
  await expect.poll(() => selectColumn("select count(*) from jobs where kind = 'erasure'")).toEqual([0]);

  // The periodic job applies these, unless an exclusive background write does so first.
  await storeWhileLocked("kept", 20);
  await client.query("select pg_advisory_unlock(7401, 4)");
  await firstNode.waitUntilIdle();
  expect(await selectRetrievedCounts()).toEqual([4, 4, 4, 4, 4, 20]);
});

test("counts stay exact without a deadlock under concurrent spans, votes, reviews, erasure and retention", async () => {
  async function runRound(round) {
    const [node, otherNode] = round % 2 ? nodes : nodes.toReversed();
    const traces = buildTraces(12);
    await Promise.all([
      // Both nodes get spans of the same traces, in opposite orders.
      sendSpans(
        node,
        traces.flatMap((spans) => spans.slice(0, 2)),
      ),
      sendSpans(
        otherNode,
        traces.toReversed().map((spans) => spans[2]),
      ),
      sendSpans(node, buildTraces(4, `erased-${round}`).flat()),
      sendSpans(otherNode, buildTraces(4).flat(), { "service.name": "expiring" }),
      ...traces
        .slice(0, 3)
        .map(([{ traceId }]) => callApiOrThrow(otherNode, "POST /feedback", { traceId, rating: "down" })),
    ]);
    const findAnswer = async () => (await node.get(`/api/v1/answers?traceId=${traces[0][0].traceId}`)).items[0];
    await expect.poll(findAnswer).toBeDefined();
    const { id } = await findAnswer();
    await Promise.all([
      callApiOrThrow(node, `POST /answers/${id}/review`, { cause: "mismatch" }),
      callApiOrThrow(otherNode, "POST /end-users/delete?project=shop", { userId: `erased-${round}` }),
      callApiOrThrow(node, "PUT /settings/retention?project=expiring", { days: (round + 1) * 1e-9 }),
    ]);
  }
  await Promise.all(
    [0, 3, 6].map(async (firstRound) => {
      for (const offset of [0, 1, 2]) await runRound(firstRound + offset);
    }),
  );
  await callApiOrThrow(firstNode, "PUT /settings/retention?project=expiring", { days: 1e-7 });
  await expect.poll(() => queryRows("select from answers where project = 'expiring'")).toEqual([]);
  const { spans, answers } = await firstNode.waitUntilIdle();
  // A connection reports its statistics when it closes.
  await secondNode.stop();
  await firstNode.stop();

  const dimensions = "project, cause, checker, rating, flagged, reviewed";
  const expectedCounts = await queryRows(
    `select ${dimensions}, count(*)::integer as total from answers group by ${dimensions} order by ${dimensions}`,
  );
  for (const rollup of ["project", "day+release+labels"])
    expect(
      await queryRows(`select ${dimensions}, sum(answers)::integer as total from counts where rollup = '${rollup}' and not expired
        group by ${dimensions} having sum(answers) <> 0 order by ${dimensions}`),
    ).toEqual(expectedCounts);
  const expectedValues = {
    "count(*) from answers": answers,
    "count(distinct at) from answers": answers,
    "count(*) from search": answers,
    "sum(length(span_ids)) / 8 from fragments": spans,
    "count(*) from answers where project = 'shop'": 9 * 12,
    "count(*) from answers where rating = 'down'": 9 * 3,
    "count(*) from answers where project = 'shop' and reviewed": 9,
    "sum(retrieved) from chunks where project = 'shop'": 9 * 12 * 2,
    "sum(timed) from usage_counts where project = 'shop' and rollup = 'day'": 9 * 12,
    "sum(answers) from label_counts where project = 'shop' and label = 'environment'": 9 * 12,
    "deadlocks from pg_stat_database where datname = current_database()": 0,
  };
  for (const [query, expected] of Object.entries(expectedValues))
    expect([query, Number(Object.values((await queryRows(`select ${query}`))[0])[0])]).toEqual([query, expected]);
});
