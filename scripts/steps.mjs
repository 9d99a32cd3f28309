// What `npm start` and `npm test` share. It runs before anything is installed, so it imports only Node's own modules.
import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

export const ROOT = path.dirname(import.meta.dirname);
const SOURCE_DIRECTORIES = ["app", "cli", "components", "db", "examples", "lib", "public", "scripts"];

/** Runs `command` in the repository root, and exits this process if it fails. */
export function runCommand(command, env = {}, output = process.stdout) {
  output.write(`\n> ${command}\n`);
  const { status } = spawnSync(command, {
    cwd: ROOT,
    shell: true,
    stdio: ["inherit", output, "inherit"],
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", ...env },
  });
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs `packages` if the system is Debian and the user is root. Returns whether it did. */
export function installAptPackages(packages) {
  // Ubuntu has apt too, but its Chromium only installs a snap.
  if (process.getuid?.() !== 0 || !existsSync("/etc/debian_version") || existsSync("/etc/lsb-release")) return false;
  runCommand(`apt-get update -qq && apt-get install -y -qq --no-install-recommends ${packages} >/dev/null`, {
    DEBIAN_FRONTEND: "noninteractive",
  });
  return true;
}

/** Returns a stamp that stores the hash of `files` in the file `name`. `isFresh` is true if the stored hash matches. */
function createStamp(name, files) {
  const digest = hash("sha256", files.map((file) => hash("sha1", readFileSync(file))).join());
  const file = path.join(ROOT, name);
  return {
    isFresh: existsSync(file) && readFileSync(file, "utf8") === digest,
    write: () => writeFileSync(file, digest),
  };
}

export function runIfChanged(command, name, files) {
  const stamp = createStamp(name, files);
  if (stamp.isFresh) return;
  runCommand(command);
  stamp.write();
}

function listFiles(directory, recursive) {
  return (existsSync(directory) ? readdirSync(directory, { recursive, withFileTypes: true }) : [])
    .filter((entry) => entry.isFile() && !/\.(?:md|tsbuildinfo|d\.ts)$/.test(entry.name))
    .map((entry) => path.join(entry.parentPath, entry.name));
}

export function createInstallStamp() {
  return createStamp("node_modules/.ragcause-installed", [path.join(ROOT, "package-lock.json")]);
}

export function createBuildStamp() {
  const configFiles = listFiles(ROOT, false).filter((file) => /\.(?:json|ts|mjs)$/.test(file));
  const sources = SOURCE_DIRECTORIES.flatMap((directory) => listFiles(path.join(ROOT, directory), true));
  const { isFresh, write } = createStamp("dist/.built", [...configFiles, ...sources]);
  return { isFresh: isFresh && existsSync(path.join(ROOT, ".next", "BUILD_ID")), write };
}

export function installDependencies() {
  const stamp = createInstallStamp();
  if (stamp.isFresh) return;
  runCommand("npm ci --include=dev --ignore-scripts");
  stamp.write();
}

export function buildIfStale() {
  if (!createBuildStamp().isFresh) runCommand("npm run build");
}
