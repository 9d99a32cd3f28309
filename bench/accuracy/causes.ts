// How often `ragcause check` names the labelled cause. After `npm run build:threads`, from the repository's root:
// npx tsx bench/accuracy/causes.ts [--no-gold] [--complaints] [FILE...]
// The files are scored as one set; with none, `scenarios/` is. --no-gold hides reference and gold chunks.
// --complaints scores the working cause of the rows that have a `complaint`, sent as a thumbs-down.
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CAUSES, type Diagnosis, isFailure } from "@/lib/diagnosis/diagnosis";
import type { CauseRecord } from "./cause-rows";
import { readLabelledRows } from "./labelled";
import { formatRoundedPercent } from "./metrics";
import { SCENARIOS } from "./scenarios";

type DiagnosedRecord = CauseRecord & { diagnosis: Diagnosis };

const NO_GOLD = { reference: undefined, goldChunkIds: undefined, goldChunks: undefined };
const { values: options, positionals: files } = parseArgs({
  options: { "no-gold": { type: "boolean" }, complaints: { type: "boolean" } },
  allowPositionals: true,
});

function checkRows(rows: CauseRecord[]): DiagnosedRecord[] {
  using directory = mkdtempDisposableSync(join(tmpdir(), "ragcause-"));
  const file = join(directory.path, "rows.jsonl");
  const inputs = rows.map(({ complaint, ...row }) => ({
    ...row,
    ...(options["no-gold"] && NO_GOLD),
    ...(options.complaints && { feedback: { rating: "down", comment: complaint } }),
  }));
  writeFileSync(file, inputs.map((input) => JSON.stringify(input)).join("\n"));
  const output = execFileSync(process.execPath, ["dist/cli.js", "check", file, "--json"], { maxBuffer: 2 ** 30 });
  const lines = output.toString().trim().split("\n");
  return lines.map((line, index) => ({ ...rows[index]!, diagnosis: (JSON.parse(line) as DiagnosedRecord).diagnosis }));
}

function reportShare(
  name: string,
  results: DiagnosedRecord[],
  predicate = ({ cause, diagnosis }: DiagnosedRecord): boolean => cause === diagnosis.cause,
): void {
  const count = results.filter(predicate).length;
  if (results.length > 0)
    console.log(`${name}: ${count} of ${results.length} (${formatRoundedPercent(count / results.length)})`);
}

const rows =
  files.length > 0 ? files.flatMap((file) => readLabelledRows<CauseRecord>(file)) : (SCENARIOS as CauseRecord[]);
const results = checkRows(rows.filter(({ cause, complaint }) => cause && (complaint || !options.complaints)));
reportShare("Right cause", results);
reportShare(
  "Good answers blamed",
  results.filter(({ cause }) => cause === "none"),
  ({ diagnosis }) => isFailure(diagnosis.cause),
);
reportShare(
  "Right, in other languages than English",
  results.filter(({ language = "en" }) => language !== "en"),
);
reportShare(
  "Right, at a confidence of 0.9 or more",
  results.filter(({ diagnosis }) => diagnosis.confidence >= 0.9),
);
reportShare(
  "Right, of the failures at that confidence",
  results.filter(({ diagnosis }) => diagnosis.confidence >= 0.9 && isFailure(diagnosis.cause)),
);

console.log("Labels down, diagnoses across:");
const countByCause = (group: DiagnosedRecord[]): Record<string, number> =>
  Object.fromEntries(
    CAUSES.map((cause) => [cause, group.filter(({ diagnosis }) => diagnosis.cause === cause).length] as const).filter(
      ([, count]) => count > 0,
    ),
  );
console.table(
  Object.fromEntries(
    Array.from(
      Map.groupBy(results, ({ cause }) => cause),
      ([cause, group]) => [cause, { rows: group.length, ...countByCause(group) }],
    ),
  ),
);
