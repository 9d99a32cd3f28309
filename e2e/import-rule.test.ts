import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";

// Each case is the importing directory, the import specifier and, for a type-only import, "type".
const FORBIDDEN = [
  ["lib/shared/text", "@/lib/ingest/otlp/span", "type"],
  ["lib/shared/text", "../../assembly/answer"],
  ["lib/ingest/receiver", "@/db/db", "type"],
  ["lib/ingest/otlp", "@/lib/assembly/answer"],
  ["lib/assembly", "@/lib/diagnosis/diagnosis"],
  ["lib/assembly", "@/lib/ingest/files/row"],
  ["lib/assembly", "node:fs"],
  ["lib/diagnosis/rules", "node:fs/promises"],
  ["lib/diagnosis/model", "@/lib/pipeline/views/views", "type"],
  ["db/schema", "@/lib/features/auth/allow", "type"],
  ["db", "@/lib/pipeline/traces/load-trace"],
  ["lib/pipeline/judge", "@/lib/features/auth/allow"],
  ["lib/pipeline/views", "../traces/load-trace"],
  ["lib/pipeline", "drizzle-orm"],
  ["lib/features/auth", "@/lib/server/runtime"],
  ["lib/features/answers", "next/headers"],
  ["lib/features/answers", "@/components/shell/workspace"],
  ["lib/server", "drizzle-orm/sqlite-core"],
  ["app/inbox", "@/db/answers"],
];
const ALLOWED = [
  ["lib/ingest/otlp", "@/lib/shared/text/clip"],
  ["lib/assembly", "@/lib/ingest/otlp/span"],
  ["lib/diagnosis/model", "node:fs"],
  ["db", "@/lib/pipeline/views/filter"],
  ["db", "drizzle-orm"],
  ["lib/pipeline", "@/lib/server/job", "type"],
  ["lib/features/answers", "@/lib/pipeline/traces/load-trace"],
];

test("the linter rejects each import against the direction of the layers, and no other", () => {
  const root = mkdtempSync(path.join(tmpdir(), "ragcause-imports-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  copyFileSync(".oxlintrc.json", path.join(root, ".oxlintrc.json"));
  const cases = [...FORBIDDEN, ...ALLOWED];
  for (const [index, [directory, specifier, modifier = ""]] of cases.entries()) {
    mkdirSync(path.join(root, directory), { recursive: true });
    const source = `import ${modifier} { name } from "${specifier}";\nexport type Used = typeof name;\n`;
    writeFileSync(path.join(root, directory, `${index}.ts`), source);
  }

  const linter = path.resolve("node_modules/oxlint/bin/oxlint");
  const { status, stdout } = spawnSync(process.execPath, [linter, "--format=json"], { cwd: root, encoding: "utf8" });
  const rejectedIndexes = JSON.parse(stdout)
    .diagnostics.filter(({ code }) => code.includes("no-restricted-imports"))
    .map(({ filename }) => Number(path.basename(filename, ".ts")));
  expect(cases.filter((_, index) => rejectedIndexes.includes(index))).toEqual(FORBIDDEN);
  expect(status).toBe(1);
});
