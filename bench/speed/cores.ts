// Pins processes to CPU cores with `taskset`, so the benchmarks that use this need Linux.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";

function pinProcess(cores: string): void {
  execFileSync("taskset", ["--pid", "--cpu-list", cores, String(process.pid)]);
}

/** The processes that `start` spawns before it settles run only on `cores`, such as "0" or "0,1". */
export async function startOnCores<T>(cores: string, start: () => T | Promise<T>): Promise<T> {
  pinProcess(cores);
  try {
    return await start();
  } finally {
    pinProcess("0,1");
  }
}

/** Starts a temporary PostgreSQL on `cores`, which every later test server uses until it is disposed. */
export async function startPostgres(cores: string): Promise<Disposable> {
  const script = path.join(import.meta.dirname, "../../.ci/postgres");
  const output = await startOnCores(cores, () => execFileSync(script, { encoding: "utf8" }));
  const [directory, url] = output.trim().split(" ");
  process.env.TEST_POSTGRES_URL = url;
  return {
    [Symbol.dispose]() {
      delete process.env.TEST_POSTGRES_URL;
      process.kill(parseInt(readFileSync(`${directory}/postmaster.pid`, "utf8")), "SIGINT");
    },
  };
}
