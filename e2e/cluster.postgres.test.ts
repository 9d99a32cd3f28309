import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { DISTRIBUTED_TABLE_NAMES } from "../db/citus";
import { startRecordingServer } from "../examples/help-centre/local-server";
import { runCli } from "./cli";
import { encodeJsonExport, postOtlp, buildRagSpans, REFUNDS, sendSpans } from "./otlp";
import { createTempDirectory, startTestServer } from "./test-server";
import { ensureTestDatabase } from "./postgres";
import { SUPPORTED_EXCHANGE, sendAnswers, UNSUPPORTED_EXCHANGE } from "./send-answers";
import type { TestServer } from "./server";

const SQLITE_ENV = { RAGCAUSE_DATABASE_URL: "" };
const ANSWERS = [REFUNDS, REFUNDS.replace("14", "60"), "I don't know."];
const buildTraces = (count: number) =>
  Array.from({ length: count }, (_, n) =>
    buildRagSpans((n + 1).toString(16).padStart(32, "0"), {
      question: `When is refund ${n} paid?`,
      answer: ANSWERS[n % 3],
    }),
  );

async function readStoreContents(server: TestServer) {
  const { spans, answers } = await server.waitUntilIdle();
  const { items } = await server.get("/api/v1/answers?limit=200&q=refund");
  const { items: releases } = await server.get("/api/v1/releases");
  return {
    spans,
    answers,
    causes: Object.fromEntries(items.map(({ id, cause, reason }) => [id, [cause, reason]])),
    releases: releases.map(({ firstSeen: _firstSeen, ...release }) => release),
  };
}

test("three nodes, one of them killed, end with the same data as one SQLite node", async () => {
  const dataDirectory = createTempDirectory();
  const [sqliteServer, ...nodes] = await Promise.all([
    startTestServer({ env: SQLITE_ENV }),
    startTestServer({ data: dataDirectory }),
    startTestServer({ data: dataDirectory }),
    startTestServer({ data: dataDirectory }),
  ]);
  const allTraces = buildTraces(180);
  await sendSpans(sqliteServer, allTraces.flat());

  // The spans of each trace go to the three nodes at once. What a node does not acknowledge goes to another.
  for (let batchStart = 0; batchStart < allTraces.length; batchStart += 15) {
    const sendPromises = nodes.map(async (node, spanIndex) => {
      const body = encodeJsonExport(allTraces.slice(batchStart, batchStart + 15).map((spans) => spans[spanIndex]));
      for (let targetNode = node; !(await postOtlp(targetNode.otlpUrl, body).catch(() => null))?.ok;)
        targetNode = nodes[0];
    });
    if (batchStart === 120) await nodes[2].stop("SIGKILL");
    await Promise.all(sendPromises);
  }
  const expected = await readStoreContents(sqliteServer);
  expect(expected).toMatchObject({ spans: 540, answers: 180 });
  expect(await readStoreContents(nodes[1])).toEqual(expected);
});

test("three nodes that all detect a rise send one alert", async () => {
  const dataDirectory = createTempDirectory();
  const firstNode = await startTestServer({ data: dataDirectory });
  await sendAnswers(firstNode, Array(60).fill(SUPPORTED_EXCHANGE), { "service.version": "1" });
  await sendAnswers(firstNode, Array(30).fill(UNSUPPORTED_EXCHANGE), { "service.version": "2" });
  // The reply is slow, so that the other nodes find the alert still undelivered.
  const { url, received } = await startRecordingServer((response) => void setTimeout(() => response.end(), 2500));
  const headers = { "content-type": "application/json" };
  await fetch(`${firstNode.url}/api/v1/settings/alerts?project=shop`, {
    method: "PUT",
    headers,
    body: JSON.stringify({ url }),
  });
  await firstNode.stop();

  const nodes = await Promise.all([1, 2, 3].map(() => startTestServer({ data: dataDirectory })));
  const listAlerts = async () => (await nodes[0].get("/api/v1/alerts?project=shop")).items;
  await vi.waitUntil(async () => (await listAlerts())[0]?.state === "delivered", 60_000);
  expect(await listAlerts()).toHaveLength(1);
  await Promise.all(nodes.map((node) => node.stop()));
  expect(received).toHaveLength(1);
});

test("migrate copies a SQLite store, and only into an empty database", async () => {
  const dataDirectory = createTempDirectory();
  const sqliteServer = await startTestServer({ data: dataDirectory, env: SQLITE_ENV });
  const allTraces = buildTraces(6);
  await sendSpans(sqliteServer, allTraces.flat());
  await sqliteServer.post("/api/v1/feedback", {
    traceId: allTraces[0][0].traceId,
    rating: "down",
    comment: "Zu spät.",
  });
  await sqliteServer.waitUntilIdle();
  await sqliteServer.post(`/api/v1/answers/${allTraces[1][0].traceId}/review`, { cause: "mismatch", note: "Old." });
  const expected = await readStoreContents(sqliteServer);
  const runMigrate = async () =>
    runCli("migrate", "--data", dataDirectory, "--database", await ensureTestDatabase(dataDirectory));
  expect((await runMigrate()).stderr).toMatch(/Another ragcause process is using/);
  await sqliteServer.stop();

  expect(await runMigrate()).toMatchObject({ code: 0, stdout: expect.stringMatching(/answers +6 rows/) });
  expect(await runMigrate()).toMatchObject({ code: 2, stderr: expect.stringMatching(/is not empty/) });
  expect(await readStoreContents(await startTestServer({ data: dataDirectory }))).toEqual(expected);
});

test("the server recovers from terminated connections, and its unique keys are valid for Citus", async () => {
  const server = await startTestServer({});
  const client = new pg.Client(await ensureTestDatabase(server.data));
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(
    "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()",
  );
  const [spans] = buildTraces(1);
  await expect
    .poll(async () => (await postOtlp(server.otlpUrl, encodeJsonExport(spans))).status, { timeout: 20_000 })
    .toBe(200);
  expect((await server.getAnswerByTraceId(spans[0].traceId)).cause).toBe("none");

  // Citus refuses a unique key without the distribution column.
  const { rows } = await client.query(
    "select tablename, indexdef from pg_indexes where tablename = any($1) and indexdef like '%UNIQUE%'",
    [DISTRIBUTED_TABLE_NAMES],
  );
  expect(new Set(rows.map(({ tablename }) => tablename))).toEqual(new Set(DISTRIBUTED_TABLE_NAMES));
  expect(rows.filter(({ indexdef }) => !/\btrace_id\b/.test(indexdef))).toEqual([]);
});
