// Sends the built server twice its maximum throughput, while the real SDK exporter also sends and pages are requested:
// `npx tsx bench/safety/overload.ts [SECONDS]`
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setInterval, setTimeout } from "node:timers/promises";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { spawnServer } from "@/e2e/server";
import { openSqliteClient } from "@/e2e/sqlite";
import { createHttpSender, createBodyReplayer } from "../speed/load";
import { TrafficGenerator } from "../speed/traffic";
import { generateProse } from "./generate-prose";

const SECONDS = Number(process.argv[2] ?? 300);
const server = await spawnServer();
const traffic = new TrafficGenerator();
const getNextBody = createBodyReplayer(Array.from({ length: 20 }, () => traffic.buildProtobufRequest()));
const sendRequest = createHttpSender(server.otlpUrl);
const responseCounts = { stored: 0, refused: 0, failed: 0 };

async function sendLoadRequest(): Promise<void> {
  const outcome = await sendRequest(Buffer.from(getNextBody())).then(
    (isStored) => (isStored ? "stored" : "refused"),
    () => "failed" as const,
  );
  responseCounts[outcome]++;
}

let deadline = Date.now() + 15_000;
await Promise.all(
  Array.from({ length: 8 }, async () => {
    while (Date.now() < deadline) await sendLoadRequest();
  }),
);
const requestsPerSecond = responseCounts.stored / 15;
console.log(`It stores ${Math.round(requestsPerSecond * 511)} spans a second.`);
responseCounts.stored = 0;

// The relay drops every third acknowledgement, so the exporter also retries requests that were stored.
const forwardRequest = createHttpSender(server.otlpUrl, { "user-agent": "exporter" });
const exportCounts = { stored: 0, refused: 0, unacknowledged: 0 };
const relay = createServer((request, response) => {
  void buffer(request)
    .then((body) => forwardRequest(Buffer.from(body)))
    .catch(() => false)
    .then((isStored) => {
      const isLost = isStored && (exportCounts.stored + exportCounts.unacknowledged) % 3 === 0;
      exportCounts[isLost ? "unacknowledged" : isStored ? "stored" : "refused"]++;
      response.writeHead(isStored && !isLost ? 200 : 503).end();
    });
}).listen(0, "127.0.0.1");
await once(relay, "listening");
const url = `http://127.0.0.1:${(relay.address() as AddressInfo).port}`;

const provider = new TracerProvider({
  resource: resourceFromAttributes({ "service.name": "exporter" }),
  spanProcessors: [new BatchSpanProcessor({ exporter: new OTLPTraceExporter({ url }) })],
});
const startTimeMs = Date.now();
deadline = startTimeMs + SECONDS * 1000;
const requests: Promise<void>[] = [];
const peakMegabytes: number[] = [];
const pageLatenciesMs: number[] = [];
let exportedSpanCount = 0;

async function generateLoad(): Promise<void> {
  for await (const _ of setInterval(20)) {
    if (Date.now() > deadline) return;
    const seconds = (Date.now() - startTimeMs) / 1000;
    while (requests.length < 2 * requestsPerSecond * seconds) requests.push(sendLoadRequest());
    for (; exportedSpanCount < 50 * seconds; exportedSpanCount++)
      provider
        .getTracer("overload")
        .startSpan("step", { attributes: { "input.value": generateProse(exportedSpanCount, 25) } })
        .end();
  }
}

async function samplePagesAndMemory(): Promise<void> {
  for (; Date.now() < deadline; await setTimeout(1000)) {
    const start = performance.now();
    const response = await fetch(`${server.url}/${pageLatenciesMs.length % 2 ? "inbox" : "answers"}?project=support`);
    await response.text();
    pageLatenciesMs.push(response.ok ? Math.round(performance.now() - start) : Infinity);
    const intervalIndex = Math.min(4, Math.floor((5 * (Date.now() - startTimeMs)) / (SECONDS * 1000)));
    const megabytes = Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])) / 1024;
    peakMegabytes[intervalIndex] = Math.max(peakMegabytes[intervalIndex] ?? 0, Math.round(megabytes));
  }
}

await Promise.all([generateLoad(), samplePagesAndMemory()]);
await Promise.all([...requests, provider.shutdown()]);
relay.close();
const client = openSqliteClient(server.data);
const stored = client
  .prepare(
    "select sum(length(span_ids)) / 8 as spans, count(distinct trace_id) as distinct_spans from fragments where project = 'exporter'",
  )
  .get();
client.close();
await server.stop();
pageLatenciesMs.sort((a, b) => a - b);
console.log({
  replies: responseCounts,
  peakMegabytesInEachFifth: peakMegabytes,
  pageMs: {
    median: pageLatenciesMs[pageLatenciesMs.length >> 1],
    p95: pageLatenciesMs[Math.floor(pageLatenciesMs.length * 0.95)],
    worst: pageLatenciesMs.at(-1),
  },
  exports: exportCounts,
  exported: exportedSpanCount,
  stored,
});
