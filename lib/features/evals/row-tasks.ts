import type { Diagnoser } from "@/lib/diagnosis/diagnoser";
import { lexicalDiagnoser } from "@/lib/diagnosis/lexical/lexical-diagnoser";
import type { ImportRow } from "@/lib/ingest/files/row";
import { toDecodedSpans, type RowTrace } from "@/lib/ingest/files/row-trace";
import type { TraceData } from "@/lib/ingest/files/trace-exports/exported-span";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { checkTrace } from "./check-trace";
import { scoreRow, type RowScore } from "./score-row";

interface CheckInput {
  trace: RowTrace | TraceData;
  rowId?: string | null;
  teamRules: string[];
}

/** The input and output of the work that a command does for each row. Both can be sent to another thread. */
export interface RowTaskTypes {
  check: { input: CheckInput; output: AnswerView[] };
  /** Outputs each answer as JSON, which costs much less to send than its objects. */
  checkAsJson: { input: CheckInput; output: string[] };
  score: { input: { row: ImportRow; k: number }; output: RowScore };
}
export type RowTaskName = keyof RowTaskTypes;
export type RowTaskInput<Name extends RowTaskName> = RowTaskTypes[Name]["input"];
export type RowTaskOutput<Name extends RowTaskName> = RowTaskTypes[Name]["output"];

export const ROW_TASKS: {
  [Name in RowTaskName]: (input: RowTaskInput<Name>, diagnoser: Diagnoser) => Promise<RowTaskOutput<Name>>;
} = {
  check: ({ trace, rowId, teamRules }, diagnoser) =>
    checkTrace("scores" in trace ? trace : { spans: toDecodedSpans(trace), scores: [] }, diagnoser, teamRules, rowId),
  checkAsJson: async (input, diagnoser) =>
    (await ROW_TASKS.check(input, diagnoser)).map((view) => JSON.stringify(view)),
  score: ({ row, k }, diagnoser) => scoreRow(row, diagnoser, k),
};

/** Runs the task `name` on each of `inputs` with the word checker. */
export async function runLexicalBatch<Name extends RowTaskName>({
  name,
  inputs,
}: {
  name: Name;
  inputs: RowTaskInput<Name>[];
}): Promise<RowTaskOutput<Name>[]> {
  const outputs: RowTaskOutput<Name>[] = [];
  for (const input of inputs) outputs.push(await ROW_TASKS[name](input, lexicalDiagnoser));
  return outputs;
}
