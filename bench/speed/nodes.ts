// Compares PostgreSQL with SQLite, and two nodes with one: `npx tsx bench/speed/nodes.ts [REQUESTS]`.
import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { ensureTestDatabase } from "@/e2e/postgres";
import { spawnServer, type TestServer } from "@/e2e/server";
import { startOnCores, startPostgres } from "./cores";
import { createHttpSender, sendAllRequests, SPANS_PER_REQUEST } from "./load";
import { TrafficGenerator } from "./traffic";

const traffic = new TrafficGenerator(1);
const bodies = Array.from({ length: Number(process.argv[2] ?? 100) }, () => traffic.buildProtobufRequest());

/** Whether a node holds the lock of `lockCounters`, whether one holds that of `lockCommitOrder`, and whether one waits. */
const LOCK_STATE_QUERY = `select bool_or(objid = 4 and granted), bool_or(objid = 6 and granted), bool_or(not granted)
  from pg_locks where classid = 7401`;

/** Waits until every trace is analysed. On PostgreSQL, returns the share of that time for each column of `LOCK_STATE_QUERY`. */
async function waitUntilAnalysed(node: TestServer): Promise<string[]> {
  const databaseUrl = await ensureTestDatabase(node.data);
  const client = databaseUrl ? await new pg.Client(databaseUrl).connect() : undefined;
  const samples: unknown[][] = [];
  while ((await node.get("/api/v1/status")).pending.assembly > 0) {
    for (let i = 0; i < 10; i++) {
      await setTimeout(25);
      if (client) samples.push(...(await client.query({ text: LOCK_STATE_QUERY, rowMode: "array" })).rows);
    }
  }
  await client?.end();
  return [0, 1, 2].map((column) =>
    client ? `${Math.round((100 * samples.filter((sample) => sample[column]).length) / samples.length)}%` : "",
  );
}

async function measureSetup(name: string, nodeCores: string[], databaseCores?: string): Promise<void> {
  using _postgres = databaseCores ? await startPostgres(databaseCores) : undefined;
  const nodes: TestServer[] = [];
  for (const cores of nodeCores) nodes.push(await startOnCores(cores, () => spawnServer({ data: nodes[0]?.data })));
  const senders = nodes.map(({ otlpUrl }) => createHttpSender(otlpUrl));
  const pendingBodies = [...bodies];
  let requestCount = 0;
  const startMs = performance.now();
  const getRate = (count: number): number => Math.round((1000 * count) / (performance.now() - startMs));
  await sendAllRequests(
    (body) => senders[requestCount++ % senders.length]!(body),
    () => pendingBodies.pop(),
  );
  const storedRate = getRate(bodies.length * SPANS_PER_REQUEST);
  const lockShares = await waitUntilAnalysed(nodes[0]!);
  const answerRate = getRate((await nodes[0]!.get("/api/v1/status")).answers);
  console.log(`| ${[name, storedRate, answerRate, ...lockShares].join(" | ")} |`);
  for (const node of nodes.toReversed()) await node.stop();
}

console.log(
  "| Setup | Spans stored/s | Answers/s | Counters updated | Commit lock held | A node waits |\n| --- | --- | --- | --- | --- | --- |",
);
await measureSetup("SQLite, node on one core", ["0"]);
await measureSetup("SQLite, node on both cores", ["0,1"]);
await measureSetup("PostgreSQL on its own core, node on the other", ["0"], "1");
await measureSetup("PostgreSQL on both cores, a node on each", ["0", "1"], "0,1");
