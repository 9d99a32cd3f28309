import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { runCli } from "./cli";
import { encodeJsonExport, generateTraceId, postOtlp, buildRagSpans } from "./otlp";
import { startTestServer } from "./test-server";
import { callApiOrThrow } from "./auth-client";

const DISK_BYTES = 32e6;
const mountPoint = mkdtempSync(path.join(tmpdir(), "ragcause-"));
const isMounted = spawnSync("mount", ["-t", "tmpfs", "-o", `size=${DISK_BYTES}`, "tmpfs", mountPoint]).status === 0;
if (!isMounted) rmSync(mountPoint, { recursive: true });
const dataDirectory = path.join(mountPoint, "data");
const POLL_OPTIONS = { timeout: 40_000, interval: 200 };

/** Sends ten incompressible traces of about 20 kB each, and returns the HTTP status. */
async function sendTraces(server) {
  const createSpans = () =>
    buildRagSpans(generateTraceId(), { root: { filler: randomBytes(20_000).toString("base64") } });
  return (await postOtlp(server.otlpUrl, encodeJsonExport(Array.from({ length: 10 }, createSpans).flat()))).status;
}

function fillDisk() {
  expect(() => writeFileSync(path.join(mountPoint, "filler"), Buffer.alloc(2 * DISK_BYTES))).toThrow("ENOSPC");
}

// Mounting needs Linux and root.
describe.runIf(isMounted)("on a full disk", () => {
  afterEach(() => {
    for (const name of readdirSync(mountPoint)) rmSync(path.join(mountPoint, name), { recursive: true });
  });
  afterAll(() => {
    spawnSync("umount", ["--lazy", mountPoint]);
    rmSync(mountPoint, { recursive: true });
  });

  test.each(["SIGTERM", "SIGKILL"])("the server starts after %s, and retention makes room", async (signal) => {
    const firstServer = await startTestServer({ data: dataDirectory, quiet: true });
    let acceptedCount = 0;
    while ((await sendTraces(firstServer)) === 200) acceptedCount++;
    await firstServer.stop(signal);
    fillDisk();

    const restartedServer = await startTestServer({ data: dataDirectory, quiet: true });
    expect(acceptedCount).toBeGreaterThan(10);
    await expect
      .poll(() => restartedServer.get("/api/v1/status"), POLL_OPTIONS)
      .toMatchObject({ spans: 30 * acceptedCount, problems: [expect.stringContaining("set retention")] });
    expect(await sendTraces(restartedServer)).toBe(503);

    await callApiOrThrow(restartedServer, "PUT /settings/retention?project=shop", { days: 1e-9 });
    await expect
      .poll(() => restartedServer.get("/api/v1/status"), POLL_OPTIONS)
      .toMatchObject({ spans: 0, problems: [] });
    expect(await sendTraces(restartedServer)).toBe(200);
  });

  test("a backup fails with the reason, and its directory is not opened as an empty store", async () => {
    const server = await startTestServer();
    await sendTraces(server);
    fillDisk();
    const runBackup = () => runCli("backup", "--data", server.data, "--out", dataDirectory);
    expect(await runBackup()).toMatchObject({ code: 2, stderr: expect.stringContaining("disk is full") });
    await expect(startTestServer({ data: dataDirectory, quiet: true })).rejects.toThrow(
      "contains an incomplete backup",
    );

    rmSync(path.join(mountPoint, "filler"));
    expect((await runBackup()).code).toBe(0);
    expect(await (await startTestServer({ data: dataDirectory })).waitUntilIdle()).toMatchObject({ answers: 10 });
  });
});
