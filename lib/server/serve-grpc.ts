import { isIPv6 } from "node:net";
import { promisify } from "node:util";
import * as grpc from "@grpc/grpc-js";
import { DEFAULT_RECEIVER_LIMITS, type IntakeHandler } from "@/lib/ingest/receiver/receiver";
import { RpcStatus } from "@/lib/ingest/otlp/messages";
import { buildLocalUrl, createPortInUseError } from "./listen";

const SERVICES = {
  "/v1/traces": "trace.v1.TraceService",
  "/v1/logs": "logs.v1.LogsService",
  "/v1/metrics": "metrics.v1.MetricsService",
};
const passThroughBytes = (bytes: Buffer): Buffer => bytes;

/**
 * Serves OTLP over gRPC. The messages are the same as in OTLP/HTTP, so each call is passed to `receive` as the
 * equivalent HTTP request.
 */
export async function serveGrpc(
  receive: IntakeHandler,
  host: string,
  port: number,
): Promise<{ url: string; stop(): Promise<void> }> {
  // It would print a failure to listen as well as throw it.
  grpc.setLogVerbosity(grpc.logVerbosity.NONE);
  const server = new grpc.Server({
    "grpc.max_receive_message_length": DEFAULT_RECEIVER_LIMITS.bodyBytes,
    "grpc.enable_channelz": 0,
  });
  for (const [path, service] of Object.entries(SERVICES)) {
    const handleCall: grpc.handleUnaryCall<Buffer, Buffer> = (call, respond) => {
      const { request, metadata } = call;
      const address = call.getPeer().replace(/:\d+$/, "");
      const headers = { ...(metadata.getMap() as Record<string, string>), "content-type": "application/x-protobuf" };
      void receive({ transport: "grpc", address, method: "POST", path, headers, body: [request] }).then(
        ({ status, body }) => {
          if (status === 200) return respond(null, Buffer.from(body));
          const { code, message } = RpcStatus.decode(body) as unknown as { code: grpc.status; message: string };
          respond({ code, details: message });
        },
      );
    };
    server.register(
      `/opentelemetry.proto.collector.${service}/Export`,
      handleCall,
      passThroughBytes,
      passThroughBytes,
      "unary",
    );
  }

  const bind = promisify(server.bindAsync.bind(server));
  const boundPort = await bind(
    `${isIPv6(host) ? `[${host}]` : host}:${port}`,
    grpc.ServerCredentials.createInsecure(),
  ).catch((error: Error) => {
    throw error.message.includes("EADDRINUSE") ? createPortInUseError(port, "--grpc-port") : error;
  });
  return {
    url: buildLocalUrl(host, boundPort),
    async stop() {
      const deadline = setTimeout(() => server.forceShutdown(), 5000);
      await new Promise((resolve) => server.tryShutdown(resolve));
      clearTimeout(deadline);
    },
  };
}
