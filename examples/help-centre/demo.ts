import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import type { ReadableSpan } from "@opentelemetry/sdk-trace";
import { RELEASES } from "./releases";
import { simulateRelease, type SimulatedFeedback } from "./simulation/simulate";

const RELEASE_DURATION_MS = 6.5 * 24 * 3600 * 1000;
const SPANS_PER_REQUEST = 512;
const VOTE_CONCURRENCY = 16;
const REQUEST_TIMEOUT_MS = 30_000;

export interface DemoOptions {
  /** The base URL of ragcause. */
  url: string;
  /** An ingest key, if the server requires one. */
  key?: string;
  project: string;
  /** The end of the simulated history, in milliseconds since the epoch. */
  now: number;
  /** Eight hex digits that start every trace id. */
  traceIdPrefix: string;
}

/** Sends every release's traces and votes to ragcause. A second run sends the same ids, so it stores nothing new. */
export async function runDemo({ url, key, project, now, traceIdPrefix }: DemoOptions): Promise<void> {
  const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
  const exporter = new OTLPTraceExporter({ url: `${url}/v1/traces`, headers, timeoutMillis: REQUEST_TIMEOUT_MS });
  try {
    for (const [releaseIndex, release] of RELEASES.entries()) {
      const from = now - (RELEASES.length - releaseIndex) * RELEASE_DURATION_MS;
      const { spans, feedback } = await simulateRelease({
        release,
        project,
        traceIdPrefix,
        from,
        to: from + RELEASE_DURATION_MS,
      });
      while (spans.length > 0) await exportSpans(exporter, spans.splice(0, SPANS_PER_REQUEST));
      while (feedback.length > 0)
        await Promise.all(feedback.splice(0, VOTE_CONCURRENCY).map((vote) => postFeedback(url, headers, vote)));
    }
  } finally {
    await exporter.shutdown();
  }
}

/** Exports directly, because a batch processor drops spans when its queue is full and only logs a failure. */
function exportSpans(exporter: OTLPTraceExporter, spans: ReadableSpan[]): Promise<void> {
  return new Promise((resolve, reject) => exporter.export(spans, ({ error }) => (error ? reject(error) : resolve())));
}

async function postFeedback(url: string, headers: Record<string, string>, feedback: SimulatedFeedback): Promise<void> {
  const response = await fetch(`${url}/api/v1/feedback`, {
    method: "POST",
    headers: { ...headers, "content-type": "application/json" },
    body: JSON.stringify(feedback),
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  });
  const body = await response.text();
  if (!response.ok) throw new Error(`Feedback was refused with ${response.status}: ${body}`);
}
