// How well unsupported claims are found in public sets that people labelled:
// npx tsx bench/accuracy/claims.ts DATA_DIRECTORY [SET...]      (RAGCAUSE_MODELS=off for the word checker)
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { getCommandDiagnoser } from "@/lib/pipeline/models/command-diagnoser";
import { isBadClaim } from "@/lib/diagnosis/build-claims";
import { diagnoseAnswer } from "@/lib/diagnosis/diagnose-answer";
import { createTestAnswer, createTestChunk } from "@/lib/diagnosis/test-answer";
import { isHeldOutGroup } from "@/training/compose/public-rows";
import { readLabelledRows, type SupportRow } from "./labelled";
import { computeAuroc, formatRoundedPercent, computeFlagRates, type ScoredItem } from "./metrics";

const HELD_OUT_SET = "ragtruth-qa.held-out";
const [dataDirectory, ...selectedSets] = process.argv.slice(2);
if (!dataDirectory) throw new Error("Usage: tsx bench/accuracy/claims.ts DATA_DIRECTORY [SET...]");
const directory = join(dataDirectory, "support");
const diagnoser = await getCommandDiagnoser();

/** The held-out set leaves out the groups of `ragtruth-qa.dev`, on which thresholds were chosen. */
function readSet(name: string): SupportRow[] {
  if (name !== HELD_OUT_SET) return readLabelledRows(join(directory, `${name}.jsonl.gz`));
  const developmentGroups = new Set(readSet("ragtruth-qa.dev").map(({ meta }) => meta.group));
  return readSet("ragtruth-qa.train").filter(
    ({ meta }) => isHeldOutGroup(meta.group) && !developmentGroups.has(meta.group),
  );
}

const developmentSets = readdirSync(directory).flatMap((file) => /^.*\.dev/.exec(file) ?? []);
console.log("| Set | Answers | AUROC | F1 | Bad flagged | Good flagged |");
for (const name of selectedSets.length > 0 ? selectedSets : [HELD_OUT_SET, ...developmentSets]) {
  const results: (ScoredItem & { isFlagged: boolean })[] = [];
  for (const { question, answer, chunks, unsupported } of readSet(name)) {
    const input = createTestAnswer({ question, answer, chunks: chunks.map((text) => createTestChunk(text)) });
    const { risk, claims } = await diagnoseAnswer(input, diagnoser);
    results.push({ score: risk, bad: unsupported.length > 0, isFlagged: claims.some(isBadClaim) });
  }
  const { truePositiveRate, falsePositiveRate } = computeFlagRates(results, ({ isFlagged }) => isFlagged);
  const flagged = results.filter(({ isFlagged }) => isFlagged);
  const f1 = (2 * flagged.filter(({ bad }) => bad).length) / (flagged.length + results.filter(({ bad }) => bad).length);
  console.log(
    `| ${[name, results.length, computeAuroc(results).toFixed(3), (100 * f1).toFixed(1), formatRoundedPercent(truePositiveRate), formatRoundedPercent(falsePositiveRate)].join(" | ")} |`,
  );
}
