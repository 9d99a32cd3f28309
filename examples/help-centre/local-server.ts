import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface ReceivedRequest {
  request: IncomingMessage;
  body: Buffer;
}

/** For tests: starts a server on a free port that records each request, and closes when the test ends. */
export async function startRecordingServer(
  handleRequest: (response: ServerResponse, request: IncomingMessage) => void = (response) => response.end(),
): Promise<{ url: string; received: ReceivedRequest[] }> {
  const received: ReceivedRequest[] = [];
  const server = createServer((request, response) => {
    void buffer(request).then((body) => {
      received.push({ request, body });
      handleRequest(response, request);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received };
}
