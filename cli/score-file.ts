import type { EvalResult } from "@/lib/pipeline/views/eval-result";
import { preloadRowThreads } from "@/lib/features/evals/run-row-task";
import type { ScoredRow } from "@/lib/features/evals/score-row";
import { scoreRows } from "@/lib/features/evals/score-rows";
import { scanFile } from "@/lib/features/import/preview-file";
import { parseColumnOverride } from "@/lib/ingest/files/column-mapper";
import { EVAL_PROPOSED_FIELDS, readRows } from "@/lib/ingest/files/read-rows";
import type { ImportRow } from "@/lib/ingest/files/row";
import { openFileSource } from "@/lib/ingest/files/source";
import { trackProgress } from "./progress";

/**
 * Validates every row first, then scores the rows for which `shouldScore` returns true. `column` has the values of
 * `--column`.
 */
export async function scoreFile(
  file: string,
  { k, column }: { k: number; column?: string[] },
  shouldScore: (row: ImportRow) => boolean = () => true,
): Promise<AsyncIterable<ScoredRow>> {
  const source = await openFileSource(file);
  await preloadRowThreads(source);
  const options = { columns: column?.map(parseColumnOverride), proposedFields: EVAL_PROPOSED_FIELDS };
  const { rows: rowCount, spans, problems, notes } = (await scanFile(source, options)).fileSummary;
  if (spans) throw new Error(`${source.name} contains traces, not rows. Use "ragcause import" for it.`);
  problems.throwIfAny(source.name);
  if (rowCount === 0) throw new Error(`${source.name} contains no rows.`);
  async function* readSelectedRows(): AsyncGenerator<ImportRow> {
    for (const note of notes) console.error(`${source.name}: ${note}`);
    for await (const row of trackProgress(readRows(file, options), rowCount)) if (shouldScore(row)) yield row;
  }
  return scoreRows(readSelectedRows(), k);
}

export async function collectResults(scored: AsyncIterable<ScoredRow>): Promise<EvalResult[]> {
  const results: EvalResult[] = [];
  for await (const { result } of scored) results.push(result);
  return results;
}
