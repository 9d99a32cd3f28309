// Times each page and report with many label values and with few: `npx tsx bench/speed/many-labels.ts [ANSWERS]
// [DIRECTORY]`. Both stores get the same answers, and DIRECTORY keeps them for later runs. The ratio of the times should
// be at most 2.
import { hash } from "node:crypto";
import { join } from "node:path";
import { spawnServer, type TestServer } from "@/e2e/server";
import { computeQuantile } from "@/lib/shared/stats/summaries";
import { createHttpSender, sendAllRequests } from "./load";
import { TrafficGenerator } from "./traffic";

const ANSWER_COUNT = Number(process.argv[2] ?? 20_000);
const STORE_DIRECTORY = process.argv[3];
const ANSWERS_PER_REQUEST = 10;
const TIME_RANGE_MS = 30 * 86_400_000;
const RUN_COUNT = 15;
const VALUE_COUNTS = {
  few: { release: 40, route: 20, promptVersion: 20 },
  many: { release: ANSWER_COUNT / 10, route: ANSWER_COUNT / 4, promptVersion: ANSWER_COUNT },
};
type ValueCounts = typeof VALUE_COUNTS.few;

async function fillStore(server: TestServer, valueCounts: ValueCounts): Promise<void> {
  const traffic = new TrafficGenerator();
  const firstStartMs = Date.now() - TIME_RANGE_MS;
  let answerIndex = 0;
  const generateSample = () => {
    const progress = answerIndex / ANSWER_COUNT;
    const getVersion = (label: "release" | "promptVersion"): string =>
      hash("sha1", label + Math.floor((answerIndex * valueCounts[label]) / ANSWER_COUNT));
    const labels = { release: getVersion("release"), promptVersion: getVersion("promptVersion") };
    return {
      ...traffic.generateSample(3),
      ...labels,
      project: "support",
      startMs: Math.floor(firstStartMs + progress * TIME_RANGE_MS),
      rootAttributes: { route: `route-${answerIndex++ % valueCounts.route}` },
    };
  };
  await sendAllRequests(createHttpSender(server.otlpUrl), () =>
    answerIndex < ANSWER_COUNT
      ? traffic.buildProtobufRequest(Array.from({ length: ANSWERS_PER_REQUEST }, generateSample))
      : undefined,
  );
}

/** Returns the request paths by case name, and a trace id. */
async function buildCases(server: TestServer) {
  const [{ id, traceId, route, promptVersion }] = (await server.get("/api/v1/answers?limit=1")).items;
  const [baseline, candidate] = (await server.get("/api/v1/releases?project=support&limit=2")).items;
  const pairQuery = `baseline=${baseline.release}&candidate=${candidate.release}`;
  const from = new Date(Date.now() - TIME_RANGE_MS / 4).toISOString().slice(0, 10);
  const paths = {
    "Page: answers": "/answers?",
    "Page: answers of a route": `/answers?route=${route}`,
    "Page: answers of a prompt version": `/answers?promptVersion=${promptVersion}`,
    "Page: one answer": `/answers/${id}?`,
    "Page: inbox": "/inbox?",
    "Page: fixes": "/fixes?",
    "Page: calibration": "/inbox/calibration?",
    ...Object.fromEntries(
      ["release", "day", "route", "promptVersion", "model"].flatMap((split) => [
        [`Page: mix by ${split}`, `/releases?by=${split}`],
        [`API: mix by ${split}`, `/api/v1/mix?by=${split}&limit=20`],
      ]),
    ),
    "Page: mix by promptVersion, last week": `/releases?by=promptVersion&from=${from}`,
    "Page: comparison": `/releases/compare?${pairQuery}`,
    "API: comparison": `/api/v1/releases/compare?${pairQuery}`,
    "API: facets": "/api/v1/facets?",
    "API: facets, searched": "/api/v1/facets?search=abc",
    "API: fixes": "/api/v1/fixes?",
    "API: 20 releases": "/api/v1/releases?limit=20",
    "API: all releases": "/api/v1/releases?",
  };
  return { traceId, paths: paths as Record<string, string> };
}

/** Withdraws a vote first, because reports are cached until the data changes. */
async function measureRequest(server: TestServer, traceId: string, path: string) {
  await server.post("/api/v1/feedback", { traceId, rating: null });
  const start = performance.now();
  const response = await fetch(`${server.url}${path}&project=support`);
  const { byteLength } = await response.arrayBuffer();
  if (!response.ok) throw new Error(`${path} gave status ${response.status}`);
  return { ms: performance.now() - start, kilobytes: Math.round(byteLength / 1000) };
}

const servers: TestServer[] = [];
try {
  const stores = [];
  for (const [name, valueCounts] of Object.entries(VALUE_COUNTS)) {
    const server = await spawnServer({ data: STORE_DIRECTORY && join(STORE_DIRECTORY, name) });
    servers.push(server);
    if ((await server.get("/api/v1/status")).spans === 0) await fillStore(server, valueCounts);
    await server.waitUntilIdle();
    stores.push({ server, ...(await buildCases(server)) });
  }
  console.log(
    "| Request | Few, ms | Many, ms | Ratio | Few, kB | Many, kB |\n| --- | ---: | ---: | ---: | ---: | ---: |",
  );
  for (const name of Object.keys(stores[0]!.paths).sort()) {
    const runs = [];
    // The requests alternate between the stores, so that a change in the machine's load affects both.
    for (let run = 0; run < RUN_COUNT; run++)
      for (const { server, traceId, paths } of stores)
        runs.push({ server, ...(await measureRequest(server, traceId, paths[name]!)) });
    const [few, many] = [...Map.groupBy(runs, ({ server }) => server).values()].map((storeRuns) => ({
      ms: computeQuantile(
        storeRuns.map(({ ms }) => ms),
        0.5,
      )!,
      kilobytes: storeRuns[0]!.kilobytes,
    }));
    const cells = [few!.ms, many!.ms, many!.ms / few!.ms].map((value) => value.toFixed(1));
    console.log(`| ${[name, ...cells, few!.kilobytes, many!.kilobytes].join(" | ")} |`);
  }
} finally {
  for (const server of servers) await server.stop();
}
