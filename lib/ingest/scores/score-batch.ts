import { buildBatch, type OtlpBatch } from "@/lib/ingest/otlp/batch";
import { packBatch, type PackedResource } from "@/lib/ingest/otlp/pack-batch";
import { pinBatchToProject } from "@/lib/ingest/otlp/resource-project";
import type { IntakeResponse } from "@/lib/ingest/otlp/responses";
import { scanJsonRecord } from "@/lib/ingest/otlp/scan-logs";
import { EVALUATION_EVENT_NAME, SCORE_KEYS, type Score } from "./score";

/** A parsed Langfuse or Phoenix feedback request. `reply` is the response that its client expects. */
export interface ParsedScoreRequest {
  scores: Score[];
  rejected: string[];
  reply: IntakeResponse;
}

const EMPTY_BUFFER = Buffer.alloc(0);
const VALUE_FIELDS: Record<string, string> = { string: "stringValue", number: "doubleValue", boolean: "boolValue" };

/** Encodes `score` as an evaluation event in OTLP JSON. */
export function toLogRecord(score: Score): object {
  return {
    traceId: score.traceId,
    spanId: score.spanId,
    eventName: EVALUATION_EVENT_NAME,
    timeUnixNano: `${Math.max(1, score.at)}000000`,
    attributes: Object.entries(SCORE_KEYS).flatMap(([field, key]) => {
      const value = score[field as keyof typeof SCORE_KEYS] ?? null;
      return value === null ? [] : { key, value: { [VALUE_FIELDS[typeof value] ?? ""]: value } };
    }),
  };
}

/**
 * Scores are stored as evaluation events under their trace's id, so that they are retained and deleted with the trace.
 */
export function buildScoreBatch(scores: Score[]): OtlpBatch {
  const records = scores.map(toLogRecord);
  return buildBatch("scores", [{ resource: EMPTY_BUFFER, scopes: [[EMPTY_BUFFER, records]] }], scanJsonRecord);
}

/**
 * Packs the scores that spans assign to other traces. `pinnedProject`, if not empty, limits them to the project of the
 * sender's API key.
 */
export function packScores(scores: Score[], pinnedProject: string): PackedResource[] {
  return packBatch(pinnedProject ? pinBatchToProject(buildScoreBatch(scores), pinnedProject) : buildScoreBatch(scores));
}
