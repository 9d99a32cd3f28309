import type { ImportRow } from "@/lib/ingest/files/row";
import { getCommandDiagnoser } from "@/lib/pipeline/models/command-diagnoser";
import type { RowTaskInput } from "./row-tasks";
import { runRowTask } from "./run-row-task";
import type { ScoredRow } from "./score-row";

/** Scores each row in order, with retrieval scored at `k`. Throws if the model is unavailable. */
export async function* scoreRows(
  rows: AsyncIterable<ImportRow> | Iterable<ImportRow>,
  k: number,
): AsyncGenerator<ScoredRow> {
  const pendingRows: ImportRow[] = [];
  async function* generateInputs(): AsyncGenerator<RowTaskInput<"score"> & { hasAnswer: boolean }> {
    for await (const row of rows) {
      pendingRows.push(row);
      yield { row, k, hasAnswer: Boolean(row.answer) };
    }
  }
  for await (const score of runRowTask("score", generateInputs(), getCommandDiagnoser))
    yield { row: pendingRows.shift()!, ...score };
}
