// The local model's speed in each runtime, and a server's memory and latency for a complaint (Linux or macOS):
// npm run build && npx tsx bench/speed/models.ts [--no-server] [FILE]      (rows; help-desks.jsonl.gz by default)
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { spawnServer } from "@/e2e/server";
import { getModelsDirectory, openLocalModel } from "@/lib/pipeline/models/open-local-model";
import { diagnoseAnswer } from "@/lib/diagnosis/diagnose-answer";
import { createLocalModel, createModelDiagnoser } from "@/lib/diagnosis/model/model-diagnoser";
import type { AnswerSummary } from "@/lib/pipeline/views/responses";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { readCauseRows } from "../accuracy/cause-rows";

const SAMPLE_SIZE = 20;
const { values: options, positionals } = parseArgs({
  options: { "no-server": { type: "boolean" } },
  allowPositionals: true,
});
const file = positionals[0] ?? "bench/accuracy/help-desks.jsonl.gz";

function pickSample<Item>(items: Item[]): Item[] {
  return Array.from({ length: SAMPLE_SIZE }, (_, index) => items[Math.floor((index * items.length) / SAMPLE_SIZE)]!);
}

async function measureRuntime(allowsNative: boolean): Promise<void> {
  const { version, runtime, getEncoder } = await openLocalModel({ allowsNative });
  const diagnoser = createModelDiagnoser(createLocalModel(version, getEncoder));
  const rows = pickSample(readCauseRows(file));
  await getEncoder();
  const [startUsage, startTime] = [process.cpuUsage(), performance.now()];
  for (const { answer } of rows) await diagnoseAnswer(answer, diagnoser);
  const { user, system } = process.cpuUsage(startUsage);
  const seconds = [(performance.now() - startTime) / 1e3, (user + system) / 1e6].map((total) =>
    (total / SAMPLE_SIZE).toFixed(2),
  );
  console.log(`${runtime}: ${seconds[0]} s an answer, and ${seconds[1]} s of CPU time`);
}

async function measureServer(): Promise<void> {
  // An empty cache, so that every answer runs through the model.
  using cache = mkdtempDisposableSync(path.join(tmpdir(), "ragcause-"));
  const server = await spawnServer({ env: { RAGCAUSE_MODELS: getModelsDirectory(), XDG_CACHE_HOME: cache.path } });
  const getStatus = (): Promise<{ models: { state: string }; pending: { assembly: number; diagnosis: number } }> =>
    server.get("/api/v1/status");
  execFileSync(process.execPath, ["dist/cli.js", "import", file, "--url", server.url], { stdio: "ignore" });
  while ((await getStatus()).models.state !== "ready" || (await getStatus()).pending.assembly > 0)
    await setTimeout(200);
  await fetch(`${server.url}/inbox`);

  const { items } = (await server.get("/api/v1/answers?checker=words&limit=200")) as { items: AnswerSummary[] };
  const latencies: number[] = [];
  for (const { id, traceId } of pickSample(items)) {
    const startTime = performance.now();
    await server.post("/api/v1/feedback", { traceId, rating: "down", comment: "That is not right." });
    while (((await server.get(`/api/v1/answers/${id}`)) as AnswerView).diagnosis?.checker !== "models")
      await setTimeout(50);
    latencies.push(Math.round(performance.now() - startTime));
    await setTimeout(700);
  }
  console.log(
    `A thumbs-down with ${(await getStatus()).pending.diagnosis} answers queued, in ms: ${latencies.sort((a, b) => a - b).join(", ")}`,
  );
  const processes = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="])
    .toString()
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const sizes = processes
    .filter((ids) => ids.slice(0, 2).includes(server.pid!))
    .map(([, , kilobytes]) => Math.round(kilobytes! / 1024));
  console.log(`Resident memory of the server and of the model's process: ${sizes.join(" + ")} MB`);
  await server.stop();
}

if (!options["no-server"]) await measureServer();
for (const allowsNative of [true, false]) await measureRuntime(allowsNative);
