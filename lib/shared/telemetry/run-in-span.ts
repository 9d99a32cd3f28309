import { SpanStatusCode, trace } from "@opentelemetry/api";

/** Runs `task` in a telemetry span named `name`. The span is a no-op unless an exporter is configured. */
export function runInSpan<T>(name: string, task: () => Promise<T>): Promise<T> {
  return trace.getTracer("ragcause").startActiveSpan(name, async (span) => {
    try {
      return await task();
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end();
    }
  });
}
