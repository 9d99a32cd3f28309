import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import path from "node:path";
import { expect, test } from "vitest";
import { killServerUnderLoad } from "../bench/safety/kill-under-load";
import { runCli } from "./cli";
import { encodeJsonExport, generateTraceId, postOtlp, buildRagSpans, sendSpans } from "./otlp";
import { getDirectorySize, createTempDirectory, startTestServer } from "./test-server";
import { sendHttpRequest, callApiOrThrow } from "./auth-client";
import { startSharedServer } from "./shared-server";
import { readStoredText } from "./stored-text";

const server = await startSharedServer({ quiet: true });
/** Builds an incompressible trace of about 30 kB. */
const buildLargeTrace = (traceId = generateTraceId()) =>
  buildRagSpans(traceId, { root: { filler: randomBytes(30_000).toString("base64") } });
const POLL_OPTIONS = { timeout: 40_000, interval: 200 };

test("kills under load lose nothing, and the answers equal a rebuild", async () => {
  expect((await killServerUnderLoad(createTempDirectory(), 3)).answers).toBeGreaterThanOrEqual(30);
}, 120_000);

test("a backup taken while serving opens, and is never overwritten", async () => {
  const traceId = generateTraceId();
  await sendSpans(server, buildRagSpans(traceId));
  const backupDirectory = path.join(createTempDirectory(), "monday");
  const runBackup = () => runCli("backup", "--data", server.data, "--out", backupDirectory);
  expect((await Promise.all([runBackup(), sendSpans(server, buildLargeTrace())]))[0].code).toBe(0);
  for (const directory of [backupDirectory, server.data])
    expect(statSync(path.join(directory, "ragcause.db")).mode & 0o077).toBe(0);
  expect(await runBackup()).toMatchObject({ code: 2, stderr: expect.stringContaining("already exists") });
  expect(await (await startTestServer({ data: backupDirectory })).getAnswerByTraceId(traceId)).toMatchObject({
    question: "When are refunds paid?",
  });
});

test.each([
  ["was killed", "ragcause.db.partial", "SQLite format 3"],
  ["was copied as an empty file", "ragcause.db", ""],
])("a backup that %s is refused, and not opened as an empty store", async (_, name, content) => {
  const dataDirectory = createTempDirectory();
  writeFileSync(path.join(dataDirectory, name), content);
  await expect(startTestServer({ data: dataDirectory, quiet: true })).rejects.toThrow("contains an incomplete backup");
  rmSync(path.join(dataDirectory, name));
  expect(await (await startTestServer({ data: dataDirectory })).waitUntilIdle()).toMatchObject({ answers: 0 });
});

test.each([
  ["Another ragcause process is using", () => ["--data", server.data]],
  ["is in use. Choose another with --otlp-port", () => ["--otlp-port", new URL(server.url).port]],
  ["--port must be a port number", () => ["--port", "http"]],
])("a start-up error is one line: %s", async (message, args) => {
  const { code, stderr } = await runCli(
    "serve",
    "--data",
    createTempDirectory(),
    "--port",
    "0",
    "--otlp-port",
    "0",
    "--grpc-port",
    "0",
    ...args(),
  );
  expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringContaining(message)]]);
});

test("health and metrics reflect ingested traces", async () => {
  await sendSpans(server, buildRagSpans(generateTraceId()), { "service.name": "measured" });
  await server.waitUntilIdle();
  await expect
    .poll(() => server.get("/api/v1/health"), POLL_OPTIONS)
    .toMatchObject({ ok: true, checks: { write: "ok", queue: "ok", analysis: "ok" } });
  expect((await sendHttpRequest(server.url, "GET /api/v1/metrics")).text).toContain(
    'ragcause_answers{project="measured",environment="",cause="none"} 1',
  );
});

// A file size limit simulates a full disk.
test.skipIf(spawnSync("prlimit").error)(
  "a full disk gives 503 and a banner, and the server recovers by itself",
  async () => {
    const setFileSizeLimit = (bytes: number | string) =>
      execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
    const { spans } = await server.waitUntilIdle();
    const body = encodeJsonExport(Array.from({ length: 200 }, () => buildLargeTrace()).flat());
    setFileSizeLimit(getDirectorySize(server.data) + 1e6);
    const rejectedResponse = await postOtlp(server.otlpUrl, body);
    expect([rejectedResponse.status, rejectedResponse.headers.get("retry-after")]).toEqual([503, "1"]);
    await expect
      .poll(async () => (await sendHttpRequest(server.url, "GET /api/v1/health")).status, POLL_OPTIONS)
      .toBe(503);
    await expect
      .poll(async () => (await sendHttpRequest(server.url, "GET /answers")).text, POLL_OPTIONS)
      .toContain("Free disk space");

    setFileSizeLimit("unlimited");
    expect((await postOtlp(server.otlpUrl, body)).status).toBe(200);
    await expect
      .poll(() => server.get("/api/v1/status"), POLL_OPTIONS)
      .toMatchObject({ problems: [], spans: spans + 600 });
  },
);

test("retention by size deletes the oldest traces, keeps a reviewed answer and the totals, and frees disk space", async () => {
  const sizeLimitedServer = await startTestServer({ args: ["--max-gb", "0.006"] });
  const [reviewed, oldest, newest] = [generateTraceId(), generateTraceId(), generateTraceId()];
  await sendSpans(sizeLimitedServer, [...buildLargeTrace(reviewed), ...buildLargeTrace(oldest)]);
  await sizeLimitedServer.waitUntilIdle();
  await callApiOrThrow(sizeLimitedServer, `POST /answers/${reviewed}/review`, { cause: "none" });
  await sendSpans(sizeLimitedServer, Array.from({ length: 300 }, () => buildLargeTrace()).flat());
  await sendSpans(sizeLimitedServer, buildLargeTrace(newest));
  await expect.poll(() => getDirectorySize(sizeLimitedServer.data), POLL_OPTIONS).toBeLessThan(6.5e6);
  const retainedFlags = await Promise.all(
    [reviewed, oldest, newest].map(async (traceId) => Boolean(await sizeLimitedServer.getAnswerByTraceId(traceId))),
  );
  expect(retainedFlags).toEqual([true, false, true]);
});

test("a graceful shutdown lets in-flight requests finish", async () => {
  const dataDirectory = createTempDirectory();
  const stoppingServer = await startTestServer({ data: dataDirectory });
  const body = encodeJsonExport(buildRagSpans(generateTraceId()));
  const pendingRequest = request(`${stoppingServer.otlpUrl}/v1/traces`, {
    method: "POST",
    headers: { "content-type": "application/json", expect: "100-continue" },
  });
  await once(pendingRequest, "continue");
  const stopPromise = stoppingServer.stop();
  // Probe with a plain TCP connection, because an HTTP request to a closing server can outlast its drain timeout.
  const isListening = () => {
    const socket = connect(Number(new URL(stoppingServer.otlpUrl).port), "127.0.0.1");
    return once(socket, "connect").then(
      () => Boolean(socket.destroy()),
      () => false,
    );
  };
  await expect.poll(isListening, { timeout: 30_000, interval: 20 }).toBe(false);
  const [response] = await once(pendingRequest.end(body), "response");
  expect(response.resume().statusCode).toBe(200);
  await stopPromise;
  expect(await readStoredText(dataDirectory)).toContain("When are refunds paid?");
});
