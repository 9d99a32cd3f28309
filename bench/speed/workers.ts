// Compares two `ragcause worker` processes with one, each on its own core: `npx tsx bench/speed/workers.ts [SECONDS]`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { ensureTestDatabase, runQuery } from "@/e2e/postgres";
import { CLI_PATH, spawnServer } from "@/e2e/server";
import { ensureCheckpoints, getModelsDirectory } from "@/lib/pipeline/models/open-local-model";
import { BASE_CHECKPOINT, EMBEDDING_CHECKPOINT } from "@/lib/diagnosis/model/checkpoint";
import { startOnCores, startPostgres } from "./cores";
import { createHttpSender } from "./load";
import { TrafficGenerator } from "./traffic";

const durationSeconds = Number(process.argv[2] ?? 30);

using resources = new DisposableStack();
resources.use(await startPostgres("0,1"));
const server = await spawnServer();
const databaseUrl = (await ensureTestDatabase(server.data))!;
const traffic = new TrafficGenerator(1);
for (let i = 0; i < 5; i++) await createHttpSender(server.otlpUrl)(traffic.buildProtobufRequest());
await server.waitUntilIdle();
await server.stop();
await ensureCheckpoints([BASE_CHECKPOINT, EMBEDDING_CHECKPOINT], () => {});

async function countQueuedAnswers(): Promise<number> {
  return (await runQuery(databaseUrl, "select from jobs where kind = 'model'")).length;
}

for (const core of [0, 1]) {
  // An empty cache, so that every answer runs through the model.
  const cache = resources.use(mkdtempDisposableSync(path.join(tmpdir(), "ragcause-")));
  const worker = await startOnCores(String(core), () =>
    spawn(process.execPath, [CLI_PATH, "worker", "--database", databaseUrl], {
      env: { ...process.env, RAGCAUSE_MODELS: getModelsDirectory(), XDG_CACHE_HOME: cache.path },
      stdio: ["ignore", "pipe", "inherit"],
    }),
  );
  resources.defer(() => worker.kill());
  await once(worker.stdout, "data");
  const queuedCount = await countQueuedAnswers();
  await setTimeout(1000 * durationSeconds);
  const answersPerMinute = (60 * (queuedCount - (await countQueuedAnswers()))) / durationSeconds;
  console.log(`| Workers: ${core + 1} | ${answersPerMinute.toFixed(0)} answers a minute |`);
}
