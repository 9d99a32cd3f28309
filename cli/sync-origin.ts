import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";
import { promisify } from "node:util";

async function runGit(directory: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)("git", ["-C", directory, ...args])).stdout.trim();
}

/** Reduces a remote's HTTPS and SSH forms to `host/path`, without credentials. */
export function normalizeRemoteUrl(remoteUrl: string): string {
  const url = URL.parse(remoteUrl.replace(/^([^/:]+):(?!\/\/)\/?/, "ssh://$1/"));
  return (url ? url.hostname + url.pathname : remoteUrl).replace(/(?:\.git)?\/*$/, "").toLowerCase();
}

/**
 * Identifies a directory by its Git remote and its path in the repository, which are the same in every checkout.
 * Without a remote, or without Git, its absolute path identifies it.
 */
export async function getDirectoryOrigin(directory: string): Promise<string> {
  try {
    const remote = normalizeRemoteUrl(await runGit(directory, "config", "--local", "--get", "remote.origin.url"));
    return `${remote}/${await runGit(directory, "rev-parse", "--show-prefix")}`.replace(/\/$/, "");
  } catch {
    return await realpath(directory);
  }
}
