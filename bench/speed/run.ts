// Every speed benchmark that makes its own data, one after another: npm run bench [-- ANSWERS]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const largeAnswerCount = process.argv[2] ?? "1000000";
const dataDirectory = mkdtempSync(path.join(tmpdir(), "ragcause-bench-"));
const STEPS = [
  ["intake"],
  ["peers"],
  ["nodes"],
  ["workers"],
  ["first-look"],
  ["long-session"],
  ["triage"],
  ["replay"],
  ["files", "1000"],
  ["files", "20000"],
  ["model-sizes"],
  ["many-labels"],
  ["large-store", dataDirectory, largeAnswerCount],
  ["reads", dataDirectory],
  ["intake", dataDirectory],
  ["reads", dataDirectory, "--pages-only", "--under-load"],
];

try {
  for (const [name, ...args] of STEPS) {
    console.log(`\n## ${name} ${args.join(" ")}\n`);
    const script = path.join(import.meta.dirname, `${name}.ts`);
    execFileSync(process.execPath, [...process.execArgv, script, ...args], {
      stdio: "inherit",
      env: { ...process.env, RAGCAUSE_MODELS: "off" },
    });
  }
} finally {
  rmSync(dataDirectory, { recursive: true });
}
