import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { spawnServer } from "./server";

/** Creates a directory that is deleted when the test ends. */
export function createTempDirectory() {
  const directory = mkdtempSync(path.join(tmpdir(), "ragcause-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

/** A server that stops when the test ends. */
export async function startTestServer(options?: Parameters<typeof spawnServer>[0]) {
  const server = await spawnServer(options);
  onTestFinished(() => server.stop());
  return server;
}

const listFilePaths = (directory: string) => readdirSync(directory).map((name) => path.join(directory, name));

export const getDirectorySize = (directory: string) =>
  listFilePaths(directory).reduce((sum, file) => sum + statSync(file).size, 0);

export const readDirectoryText = (directory: string) =>
  listFilePaths(directory)
    .map((file) => readFileSync(file, "latin1"))
    .join("");
