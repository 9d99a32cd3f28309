import type { OtlpBatch } from "@/lib/ingest/otlp/batch";
import { createExportResponse, type OtlpEncoding, type IntakeResponse } from "@/lib/ingest/otlp/responses";
import { scanJson } from "@/lib/ingest/otlp/scan-json";
import { scanLogs } from "@/lib/ingest/otlp/scan-logs";
import { scanProtobuf } from "@/lib/ingest/otlp/scan-protobuf";
import { readLangfuseIngestion, readLangfuseScores } from "@/lib/ingest/scores/langfuse";
import { readAnnotations, readDocumentAnnotations, readSessionAnnotations } from "@/lib/ingest/scores/phoenix";
import { buildScoreBatch, type ParsedScoreRequest } from "@/lib/ingest/scores/score-batch";

/** The handler of one path. Every route returns a batch, so that all share validation and storage. */
export interface IntakeRoute {
  /** Used in error messages, as in "The body is not OTLP traces". */
  payloadName: string;
  /** The required permission. Feedback routes accept cross-origin requests. */
  action: "ingest" | "feedback";
  /** Throws if `body` cannot be parsed. `reply` is sent after the batch is stored. */
  read(body: Buffer, encoding: OtlpEncoding): { batch: OtlpBatch; reply: IntakeResponse };
}

function createOtlpRoute(payloadName: string, scan: (body: Buffer, encoding: OtlpEncoding) => OtlpBatch): IntakeRoute {
  return {
    payloadName,
    action: "ingest",
    read(body, encoding) {
      const batch = scan(body, encoding);
      return { batch, reply: createExportResponse(encoding, batch) };
    },
  };
}

function createFeedbackRoute(payloadName: string, parseBody: (body: unknown) => ParsedScoreRequest): IntakeRoute {
  return {
    payloadName,
    action: "feedback",
    read(body) {
      const { scores, rejected, reply } = parseBody(JSON.parse(new TextDecoder().decode(body)));
      return { batch: { ...buildScoreBatch(scores), rejected }, reply };
    },
  };
}

const annotationsRoute = createFeedbackRoute("Phoenix annotations", readAnnotations);
const tracesRoute = createOtlpRoute("OTLP traces", (body, encoding) =>
  encoding === "json" ? scanJson(body) : scanProtobuf(body),
);
// Metrics are accepted and discarded, because some libraries always send them and would log an error every minute.
const metricsRoute = createOtlpRoute("OTLP metrics", () => ({ kind: "spans", groups: [], rejected: [] }));

export const INTAKE_ROUTES: ReadonlyMap<string, IntakeRoute> = new Map([
  ["/v1/traces", tracesRoute],
  ["/api/public/otel/v1/traces", tracesRoute],
  ["/otel/v1/traces", tracesRoute],
  ["/api/v1/otel/v1/traces", tracesRoute],
  ["/v1/logs", createOtlpRoute("OTLP logs", scanLogs)],
  ["/v1/metrics", metricsRoute],
  ["/api/public/scores", createFeedbackRoute("Langfuse scores", readLangfuseScores)],
  ["/api/public/ingestion", createFeedbackRoute("a Langfuse batch", readLangfuseIngestion)],
  ["/v1/span_annotations", annotationsRoute],
  ["/v1/trace_annotations", annotationsRoute],
  ["/v1/document_annotations", createFeedbackRoute("Phoenix document annotations", readDocumentAnnotations)],
  ["/v1/session_annotations", createFeedbackRoute("Phoenix session annotations", readSessionAnnotations)],
]);

/**
 * Whether the UI port forwards `path` to intake. Unknown paths under these prefixes are forwarded too, for intake's
 * error message.
 */
export function isIntakePath(path: string): boolean {
  return /^\/(?:v1|otel|api\/public|api\/v1\/otel|arize_phoenix_version)(?:\/|$)/.test(path);
}
