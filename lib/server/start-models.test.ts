import path from "node:path";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test, vi } from "vitest";
import { createTempDirectory } from "@/e2e/test-server";
import { startModels } from "./start-models";

// A mock of the model process: the first run fails on its answer, and the second completes another.
const PROGRAM = `
  import { createBirpc } from "birpc";
  import { existsSync, writeFileSync } from "node:fs";
  const host = createBirpc({}, { post: (one) => process.send(one), on: (listener) => process.on("message", listener) });
  (async () => {
    const fault = await host.database();
    await host.report({ state: "ready", runtime: "native" });
    if (existsSync(__filename + ".ran")) return host.storeRecheck({ id: "next", dueAt: 2 }, { checker: "models" });
    writeFileSync(__filename + ".ran", "");
    await host.setCurrentJob({ id: "bad", dueAt: 1 });
    if (fault === "crash") process.kill(process.pid, "SIGKILL");
    for (;;);
  })();`;

test.each([
  ["crash", /exited \(SIGKILL\)/],
  ["hang", /hung/],
])(
  "after a %s, the answer is skipped with the reason, and the next is processed immediately",
  async (failureMode, reason) => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    vi.stubEnv("RAGCAUSE_MODELS", "");
    const file = path.join(createTempDirectory(), "models.cjs");
    buildSync({
      stdin: { contents: PROGRAM, resolveDir: import.meta.dirname },
      bundle: true,
      platform: "node",
      outfile: file,
    });
    const writer = { storeRecheck: vi.fn(async () => {}), incrementRevision: async () => {} };
    const models = startModels(file, failureMode, writer, failureMode === "hang" ? 2 : 1000);
    onTestFinished(() => models.stop());

    await expect.poll(() => writer.storeRecheck.mock.calls.length, { timeout: 60_000 }).toBe(2);
    expect(writer.storeRecheck.mock.calls).toEqual([
      [{ id: "bad", dueAt: 1 }, expect.stringMatching(reason)],
      [{ id: "next", dueAt: 2 }, { checker: "models" }],
    ]);
    expect(models.state().state).toBe("ready");
  },
);
