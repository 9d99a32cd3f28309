import path from "node:path";
import type { Answer } from "@/lib/assembly/answer";
import { assembleAnswers } from "@/lib/assembly/assemble-answers";
import type { ModelCause } from "@/lib/diagnosis/diagnoser";
import { parseRow } from "@/lib/ingest/files/row";
import { createRowTraceBuilder, toDecodedSpans } from "@/lib/ingest/files/row-trace";
import { readLabelledRows } from "./labelled";

/** A row in the format of `ragcause check`, with its label. */
export interface CauseRecord {
  id: string;
  cause: ModelCause;
  kind?: string;
  language?: string;
  /** What a user might write with a thumbs-down. */
  complaint?: string;
}

export interface CauseRow extends CauseRecord {
  answer: Answer;
}

const traceRow = createRowTraceBuilder("accuracy");

/** Assembles `record` into an answer through the same code path as `ragcause check`. */
export function assembleRecord(record: object): Answer {
  return assembleAnswers(toDecodedSpans(traceRow(parseRow(record))))[0]!;
}

export function readCauseRows(file: string): CauseRow[] {
  return readLabelledRows<CauseRecord>(file).map((record) => ({ ...record, answer: assembleRecord(record) }));
}

/** Reads the development set, which is used for model selection and the accuracy floor, and never for training. */
export function readDevelopmentRows(): CauseRow[] {
  return readCauseRows(path.join(import.meta.dirname, "help-desks.jsonl.gz"));
}
