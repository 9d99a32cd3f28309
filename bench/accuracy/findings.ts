// How often each finding fires on good answers and on the others. After `npm run build:threads`:
// npx tsx bench/accuracy/findings.ts [--show KIND] FILE...      (rows; those with `cause: "none"` count as good)
import { execFileSync } from "node:child_process";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { readLabelledRows } from "./labelled";

const { values, positionals } = parseArgs({ options: { show: { type: "string" } }, allowPositionals: true });
const findingCounts: Record<string, { good: number; other: number }> = { answers: { good: 0, other: 0 } };

for (const file of positionals) {
  const rows = readLabelledRows<{ cause?: string | null }>(file);
  const output = execFileSync(process.execPath, ["dist/cli.js", "check", file, "--json"], { maxBuffer: 2 ** 30 });
  for (const [rowIndex, line] of output.toString().trim().split("\n").entries()) {
    const { id, question, answer, diagnosis } = JSON.parse(line) as AnswerView;
    const findings = diagnosis?.findings ?? [];
    const group = rows[rowIndex]!.cause === "none" ? "good" : "other";
    for (const kind of new Set(["answers", ...findings.map((finding) => finding.kind)]))
      (findingCounts[kind] ??= { good: 0, other: 0 })[group]++;
    for (const { kind, message } of findings) {
      if (!values.show || !new RegExp(values.show).test(kind)) continue;
      console.log(
        `${basename(file)} ${id} (${rows[rowIndex]!.cause})\n  Q ${question}\n  A ${JSON.stringify(answer?.slice(0, 300))}\n  ${kind}: ${message}`,
      );
    }
  }
}
console.table(Object.fromEntries(Object.entries(findingCounts).toSorted(([a], [b]) => a.localeCompare(b))));
