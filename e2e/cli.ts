import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { CLI_PATH, NODE_FLAGS } from "./server";

/** Runs the built CLI with the models off, so that it uses the word checker. */
export const runCli = (...args: string[]) => runCliWithEnv({}, ...args);

export function runCliWithEnv(variables: Record<string, string>, ...args: string[]) {
  const env = { ...process.env, RAGCAUSE_MODELS: "off", ...variables };
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    execFile(
      process.execPath,
      [...NODE_FLAGS, CLI_PATH, ...args],
      { env, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
    );
  });
}

/** Creates a file that is deleted when the test ends, and returns its path. */
export function createTempFile(name: string, content: string | Uint8Array) {
  const directory = mkdtempSync(path.join(tmpdir(), "ragcause-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  writeFileSync(path.join(directory, name), content);
  return path.join(directory, name);
}

export const toJsonLines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
