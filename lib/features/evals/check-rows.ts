import type { ImportRow } from "@/lib/ingest/files/row";
import { createRowTraceBuilder } from "@/lib/ingest/files/row-trace";
import type { TraceData } from "@/lib/ingest/files/trace-exports/exported-span";
import { getFallbackDiagnoser } from "@/lib/pipeline/models/command-diagnoser";
import type { RowTaskInput, RowTaskOutput } from "./row-tasks";
import { runRowTask } from "./run-row-task";

/**
 * Diagnoses rows and exported traces with no server, by the path that traces take, and yields them in order. An answer
 * has its row's id, if the row has one.
 */
export async function* checkRows<Name extends "check" | "checkAsJson">(
  taskName: Name,
  rows: AsyncIterable<ImportRow | TraceData> | Iterable<ImportRow>,
  project: string,
  teamRules: string[] = [],
): AsyncGenerator<RowTaskOutput<Name>[number]> {
  const buildTrace = createRowTraceBuilder(project);
  const resource = { "service.name": project };
  async function* generateInputs(): AsyncGenerator<RowTaskInput<"check"> & { hasAnswer: boolean }> {
    for await (const row of rows)
      yield "spans" in row
        ? { trace: { ...row, spans: row.spans.map((span) => ({ ...span, resource })) }, teamRules, hasAnswer: true }
        : { trace: buildTrace(row), rowId: row.id, teamRules, hasAnswer: Boolean(row.answer) };
  }
  for await (const answers of runRowTask<"check" | "checkAsJson">(taskName, generateInputs(), getFallbackDiagnoser))
    yield* answers;
}
