import path from "node:path";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test, vi } from "vitest";
import { createTempDirectory } from "@/e2e/test-server";
import { listProblems } from "./operations/problems";
import { superviseThread } from "./supervise";

const TRACE_ID = "ab".repeat(16);
const THREAD_SOURCE = `
  import { parentPort, workerData } from "node:worker_threads";
  import { connectRpc } from "./rpc";
  import { WatchdogState } from "./watchdog-state";
  const trackWork = (work) => () => new WatchdogState(workerData.memory).trackTask("${TRACE_ID}", work);
  connectRpc(parentPort, {
    ping: () => "alive",
    stop() {},
    hang: trackWork(() => { for (;;); }),
    crash: trackWork(() => new Promise(() => setImmediate(() => { throw new Error("a user's words"); }))),
  });`;

test.each([
  ["crash", /crashed/],
  ["hang", /timed out after/],
])(
  "after a %s, the trace is reported, the thread restarts, and the status has a warning",
  async (failureMode, reason) => {
    const log = vi.spyOn(console, "error").mockImplementation(() => {});
    const file = path.join(createTempDirectory(), "thread.cjs");
    buildSync({
      stdin: { contents: THREAD_SOURCE, resolveDir: import.meta.dirname },
      bundle: true,
      platform: "node",
      outfile: file,
    });
    const onTraceFailure = vi.fn(async () => {});
    const tickMs = failureMode === "hang" ? 5 : 1000;
    const thread = await superviseThread({
      name: "analysis",
      file,
      data: {},
      begin: (remote) => remote.ping(),
      onTraceFailure,
      tickMs,
    });
    onTestFinished(() => thread.stop());

    await expect(thread.remote[failureMode]()).rejects.toMatchObject({ code: "unavailable" });
    await expect.poll(() => thread.remote.ping(), { timeout: 20_000 }).toBe("alive");
    expect(onTraceFailure.mock.calls).toEqual([[TRACE_ID, expect.stringMatching(reason)]]);
    expect(listProblems({ threads: [thread], getWriteError: () => null })).toEqual([
      expect.stringContaining("analysis thread crashed"),
    ]);
    expect(log.mock.calls.map(([line]) => JSON.parse(line).event)).toContain("restarting thread");
    expect(log.mock.calls.join()).not.toContain("user's words");
  },
);
