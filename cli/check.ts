import { once } from "node:events";
import { checkRows } from "@/lib/features/evals/check-rows";
import { rulesSetting } from "@/lib/pipeline/traces/rules-setting";
import { preloadRowThreads } from "@/lib/features/evals/run-row-task";
import { openCheckFile } from "@/lib/features/import/open-check-file";
import { parseColumnOverride } from "@/lib/ingest/files/column-mapper";
import { openFileSource } from "@/lib/ingest/files/source";
import { trackProgress } from "./progress";
import { formatCheckReport } from "./check-report";

export interface CheckOptions {
  json?: boolean;
  rule?: string[];
  column?: string[];
}

export async function runCheckCommand(file: string, { json, rule = [], column = [] }: CheckOptions): Promise<void> {
  const rules = rulesSetting.schema.safeParse({ rules: rule.map((text) => ({ text })) }).data?.rules;
  if (!rules) throw new Error("--rule accepts at most 100 rules, each of 1 to 400 characters.");
  const columns = column.map(parseColumnOverride);
  const source = await openFileSource(file);
  await preloadRowThreads(source);
  const { total: rowCount, notes, inputs } = await openCheckFile(source, { columns });
  for (const note of notes) console.error(note);
  const teamRules = rules.map(({ text }) => text);
  if (!json)
    return console.log(
      await formatCheckReport(trackProgress(checkRows("check", inputs, "imported", teamRules), rowCount)),
    );
  const lines = checkRows("checkAsJson", inputs, "imported", teamRules);
  // Output lines on the same terminal would corrupt a progress bar.
  for await (const line of process.stdout.isTTY ? lines : trackProgress(lines, rowCount)) {
    if (!process.stdout.write(`${line}\n`)) await once(process.stdout, "drain");
  }
}
