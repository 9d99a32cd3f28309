import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { ensureTestDatabase } from "./postgres";

export const CLI_PATH = path.join(import.meta.dirname, "..", "dist", "cli.js");
/** In a process as short as a test's, TurboFan costs more CPU time than it saves. The benchmarks keep it. */
export const NODE_FLAGS = process.env.VITEST || process.env.TEST_WORKER_INDEX ? ["--max-opt=2"] : [];

/** Starts the built server on free ports. Without `data`, it uses a temporary directory that `stop` deletes. */
export async function spawnServer({ data = "", args = [] as string[], env = {}, quiet = false, cli = CLI_PATH } = {}) {
  const dataDirectory = data || mkdtempSync(path.join(tmpdir(), "ragcause-"));
  const inheritedEnv = Object.entries(process.env).filter(([name]) => !/^(OTEL|RAGCAUSE)_/.test(name));
  const databaseUrl = await ensureTestDatabase(dataDirectory);
  const portArgs = ["--port", "0", "--otlp-port", "0", "--grpc-port", "0"];
  const child = spawn(process.execPath, [...NODE_FLAGS, cli, "serve", "--data", dataDirectory, ...portArgs, ...args], {
    env: {
      NODE_ENV: process.env.NODE_ENV,
      ...Object.fromEntries(inheritedEnv),
      RAGCAUSE_MODELS: "off",
      RAGCAUSE_DATABASE_URL: databaseUrl,
      ...env,
    },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
    if (!quiet) process.stderr.write(text);
  });
  const exited = once(child, "exit");
  const [url = "", otlpUrl = "", grpcUrl = ""] = await new Promise<string[]>((resolve, reject) => {
    child.stdout.on("data", (text) => {
      output += text;
      if (/Data /.test(output)) resolve(output.match(/http:\/\/\S+/g) ?? []);
    });
    void exited.then(() => reject(new Error(`The server did not start: ${output}${log}`)));
  });

  async function killProcess(signal?: NodeJS.Signals) {
    child.kill(signal);
    await exited;
  }
  const headers: Record<string, string> = {};
  const fetchJson = async (route: string) => (await fetch(url + route, { headers })).json();
  const postJson = (route: string, body: unknown) =>
    fetch(url + route, {
      method: "POST",
      headers: { ...headers, "content-type": "application/json" },
      body: JSON.stringify(body),
    });

  return {
    url,
    otlpUrl,
    grpcUrl,
    data: dataDirectory,
    pid: child.pid,
    /** What it has written to standard output, and to standard error. */
    output: () => output,
    log: () => log,
    /** Headers for `get` and `post`. A test that enables authentication stores its cookie here. */
    headers,
    get: fetchJson,
    post: postJson,
    /** Waits until no work is pending, and returns the status. */
    async waitUntilIdle() {
      // Polling takes CPU from the pending work, so the delay backs off.
      for (let delayMs = 60; ; delayMs = Math.min(1.5 * delayMs, 400)) {
        const status = await fetchJson("/api/v1/status");
        if (status.pending.assembly + status.pending.diagnosis === 0) return status;
        await setTimeout(delayMs);
      }
    },
    /** The answer object of a trace, once no work is pending. */
    async getAnswerByTraceId(traceId: string) {
      await this.waitUntilIdle();
      const { items } = await fetchJson(`/api/v1/answers?traceId=${encodeURIComponent(traceId)}`);
      return items[0] && fetchJson(`/api/v1/answers/${items[0].id}`);
    },
    /** Ends the process, and keeps its data directory. */
    kill: killProcess,
    async stop(signal?: NodeJS.Signals) {
      await killProcess(signal);
      if (!data) rmSync(dataDirectory, { recursive: true, force: true });
    },
  };
}

export type TestServer = Awaited<ReturnType<typeof spawnServer>>;
