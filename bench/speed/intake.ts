// Measures start-up, intake over each transport, analysis, memory and disk: `npx tsx bench/speed/intake.ts
// [DATA_DIRECTORY]`. With a data directory it measures protobuf on that store, and adds to it. Memory is read from
// /proc, so it needs Linux.
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Client, credentials } from "@grpc/grpc-js";
import { spawnServer, type TestServer } from "@/e2e/server";
import {
  createHttpSender,
  createBodyReplayer,
  sendAllRequests,
  SPANS_PER_REQUEST,
  limitBodyCount,
  type ExportRequestBody,
  type RequestSender,
} from "./load";
import { TrafficGenerator } from "./traffic";

const [dataDirectory] = process.argv.slice(2);

let client: Client | undefined;
const passThroughBytes = (bytes: Buffer): Buffer => bytes;
const createGrpcSender =
  ({ grpcUrl }: TestServer): RequestSender =>
  (body) =>
    new Promise((resolve) => {
      client ??= new Client(new URL(grpcUrl).host, credentials.createInsecure());
      const path = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";
      client.makeUnaryRequest(path, passThroughBytes, passThroughBytes, body, (error) => resolve(!error));
    });

const traffic = new TrafficGenerator(1 + (Date.now() % 1e9));
const distinctBodies = Array.from({ length: 300 }, () => traffic.buildProtobufRequest());
const getReplayedBody = createBodyReplayer(distinctBodies);

function readMemoryMegabytes({ pid }: TestServer, field: "VmRSS" | "VmHWM"): number {
  return Math.round(
    Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) * 0.001024,
  );
}

async function fetchDatabaseBytes({ url }: TestServer): Promise<number> {
  return Number(/^ragcause_database_bytes (\d+)/m.exec(await (await fetch(`${url}/api/v1/metrics`)).text())?.[1]);
}

const printRow = (measure: string, value: number, unit: string): void =>
  console.log(`| ${measure} | ${Math.round(value).toLocaleString("en-US")} ${unit} |`);

/**
 * Sends `requestCount` requests to a new server, then calls `reportResults` with a function that returns the spans per
 * second so far.
 */
async function runIntakeBenchmark(
  requestCount: number,
  getNextBody: () => ExportRequestBody | undefined,
  createSender: (server: TestServer) => RequestSender,
  reportResults: (getSpansPerSecond: () => number, server: TestServer) => Promise<void> | void,
): Promise<void> {
  const server = await spawnServer({ data: dataDirectory });
  const statusBefore = await server.get("/api/v1/status");
  const startMs = performance.now();
  await sendAllRequests(createSender(server), limitBodyCount(requestCount, getNextBody));
  await reportResults(() => (requestCount * SPANS_PER_REQUEST * 1000) / (performance.now() - startMs), server);
  if ((await server.get("/api/v1/status")).spans !== statusBefore.spans + requestCount * SPANS_PER_REQUEST)
    throw new Error("Spans are missing.");
  await server.stop();
}

const createHttpTransport = (headers?: Record<string, string>) => (server: TestServer) =>
  createHttpSender(server.otlpUrl, headers);
const createRateReporter = (name: string) => (getSpansPerSecond: () => number) =>
  printRow(`Stored, ${name}`, getSpansPerSecond(), "spans/s");
const createBodyIterator = (bodies: ExportRequestBody[]): (() => ExportRequestBody | undefined) => {
  let index = 0;
  return () => bodies[index++];
};

const launchMs = performance.now();
const idleServer = await spawnServer({ data: dataDirectory });
await (await fetch(`${idleServer.url}/inbox`)).text();
printRow("Start to first page", performance.now() - launchMs, "ms");
await setTimeout(10_000);
printRow("Memory, idle", readMemoryMegabytes(idleServer, "VmRSS"), "MB");
await idleServer.stop();

await runIntakeBenchmark(
  distinctBodies.length,
  createBodyIterator(distinctBodies),
  createHttpTransport(),
  async (getSpansPerSecond, server) => {
    while ((await server.get("/api/v1/status")).pending.assembly) await setTimeout(250);
    printRow("Stored, assembled, searchable and word-checked", getSpansPerSecond(), "spans/s");
    printRow("Memory, peak", readMemoryMegabytes(server, "VmHWM"), "MB");
    if (!dataDirectory)
      printRow("On disk", (await fetchDatabaseBytes(server)) / (await server.waitUntilIdle()).answers, "bytes a trace");
  },
);
// This run leaves a backlog, so on an existing store it is the last.
await runIntakeBenchmark(1000, getReplayedBody, createHttpTransport(), createRateReporter("protobuf"));
if (!dataDirectory) {
  const gzippedBodies = Array.from({ length: 300 }, () => gzipSync(getReplayedBody(), { level: 1 }));
  await runIntakeBenchmark(
    gzippedBodies.length,
    createBodyIterator(gzippedBodies),
    createHttpTransport({ "content-encoding": "gzip" }),
    createRateReporter("protobuf, gzip"),
  );
  await runIntakeBenchmark(500, getReplayedBody, createGrpcSender, createRateReporter("gRPC"));
  const jsonBodies = Array.from({ length: 100 }, () => traffic.buildJsonRequest());
  await runIntakeBenchmark(
    jsonBodies.length,
    createBodyIterator(jsonBodies),
    createHttpTransport({ "content-type": "application/json" }),
    createRateReporter("JSON"),
  );
}
client?.close();
