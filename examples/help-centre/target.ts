import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { ROOT_CONTEXT, trace, TraceFlags, type Context } from "@opentelemetry/api";
import { createPipeline, type PipelineOptions, type AssistantTurn } from "./pipeline";

/** Parses the `traceparent` header. OpenTelemetry's HTTP instrumentation does this automatically. */
function extractTraceContext({ headers }: IncomingMessage): Context {
  const [, traceId, spanId] = /^00-([\da-f]{32})-([\da-f]{16})-/.exec(String(headers.traceparent)) ?? [];
  if (!traceId || !spanId) return ROOT_CONTEXT;
  return trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: TraceFlags.SAMPLED, isRemote: true });
}

/** Serves the assistant over HTTP, with the protocol that `ragcause eval --target` uses. */
export async function startTarget(options: PipelineOptions, port: number): Promise<{ url: string; close(): void }> {
  const pipeline = createPipeline(options);
  async function answerRequest(request: IncomingMessage): Promise<object> {
    const { question, history } = (await json(request)) as AssistantTurn;
    const { answer, route, chunks } = await pipeline({ question, history, parent: extractTraceContext(request) });
    return { answer, route, chunks, release: options.release.version, model: options.model.name };
  }
  const server = createServer((request, response) => {
    response.setHeader("content-type", "application/json");
    answerRequest(request).then(
      (body) => response.end(JSON.stringify(body)),
      (error: Error) => response.writeHead(500).end(JSON.stringify({ error: error.message })),
    );
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
