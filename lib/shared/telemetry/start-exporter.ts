import { context, trace, type Attributes } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, TracerProvider, type SpanProcessor } from "@opentelemetry/sdk-trace";

/** Removes query strings from spans. Next.js records them, and a search query is user text. */
const queryRedactionProcessor: SpanProcessor = {
  onStart() {},
  onEnd(span) {
    for (const [key, value] of Object.entries(span.attributes)) {
      if (typeof value === "string") span.attributes[key] = value.replace(/\?.*/s, "");
    }
    Object.assign(span, { name: span.name.replace(/\?.*/s, "") });
  },
  async forceFlush() {},
  async shutdown() {},
};

export function startExporter(resourceAttributes: Attributes): () => Promise<void> {
  const provider = new TracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "ragcause", ...resourceAttributes }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [
      queryRedactionProcessor,
      new BatchSpanProcessor({ exporter: new OTLPTraceExporter(), scheduledDelayMillis: 1000 }),
    ],
  });
  trace.setGlobalTracerProvider(provider);
  context.setGlobalContextManager(new AsyncLocalStorageContextManager());
  // An unreachable collector must not keep the server from stopping cleanly.
  return () => provider.shutdown().catch(() => {});
}
