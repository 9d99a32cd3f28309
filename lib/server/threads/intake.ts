import { createServer } from "node:http";
import { openPointReader } from "@/db/open";
import { authorizeIntakeRequest } from "@/lib/server/authorize-intake";
import { handleClientRequest } from "@/lib/ingest/receiver/client-requests";
import { IntakeLog, type RecentIntake } from "@/lib/ingest/receiver/intake-log";
import { createReceiver, DEFAULT_RECEIVER_LIMITS, type IntakeHandler } from "@/lib/ingest/receiver/receiver";
import type { PackedResource } from "@/lib/ingest/otlp/pack-batch";
import { drainServer, startListening } from "../listen";
import { markTransferable } from "../rpc";
import { serveGrpc } from "../serve-grpc";
import { serveThread } from "./thread";

/** The functions that this thread exposes to service functions. */
export interface Intake {
  recent(projects?: string[]): Promise<RecentIntake>;
  /** With `--port 0`, the port is known only after this thread has started. */
  setDashboardPort(port: number): Promise<void>;
}

serveThread(async ({ config, writer }) => {
  const { host, otlpPort: port, grpcPort } = config;
  const connection = await openPointReader(config.database);
  const log = new IntakeLog();
  const storeBatch = async (deliveries: PackedResource[], body: Buffer): Promise<number> =>
    deliveries.length ? await writer.storeDeliveries(markTransferable(deliveries, body)) : 0;
  const receiver = createReceiver(storeBatch, DEFAULT_RECEIVER_LIMITS, log);
  const authContext = { ...config, db: connection.db };
  const dashboard = { url: config.url, port: config.port };
  const receive: IntakeHandler = async (incoming) => {
    const request = { ...incoming, ...(await authorizeIntakeRequest(authContext, incoming)) };
    return handleClientRequest(request, dashboard) ?? receiver(request);
  };

  const server = createServer((request, response) => {
    const { method = "", url = "", httpVersion, headers } = request;
    void receive({
      address: request.socket.remoteAddress,
      method,
      httpVersion,
      path: url.replace(/\/?(?:\?.*)?$/, "") || "/",
      headers,
      // Destroying the stream on an early rejection would close the socket before the sender has read the error.
      body: request.iterator({ destroyOnReturn: false }),
    }).then((reply) => {
      request.resume();
      response.writeHead(reply.status, { ...reply.headers, "content-length": reply.body.length }).end(reply.body);
    });
  });
  const url = await startListening(server, host, port, "--otlp-port");
  const grpc = await serveGrpc(receive, host, grpcPort);
  const intake: Intake = {
    recent: async (projects) => log.recent(projects),
    setDashboardPort: async (uiPort) => void (dashboard.port = uiPort),
  };
  return {
    urls: { otlpUrl: url, grpcUrl: grpc.url },
    functions: intake,
    stop: () => Promise.all([drainServer(server), grpc.stop()]).then(() => connection.close()),
  };
});
