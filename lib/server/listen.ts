import { once } from "node:events";
import type { Server } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";

/** Listens, and returns the URL at which this machine reaches the server. `flag` is the option that sets the port. */
export async function startListening(server: Server, host: string, port: number, flag: string): Promise<string> {
  // Longer than exporters keep an idle connection, so that they never write to one as it closes.
  server.keepAliveTimeout = 65_000;
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE" ? createPortInUseError(port, flag) : error;
  });
  return buildLocalUrl(host, (server.address() as AddressInfo).port);
}

export function createPortInUseError(port: number, flag: string): Error {
  return new Error(`Port ${port} is in use. Choose another with ${flag}.`);
}

export function buildLocalUrl(host: string, port: number): string {
  const hostname = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : isIPv6(host) ? `[${host}]` : host;
  return `http://${hostname}:${port}`;
}

/** Stops listening, and waits up to 5 s for the requests in flight. */
export async function drainServer(server: Server): Promise<void> {
  const idleCloseTimer = setInterval(() => server.closeIdleConnections(), 20);
  const deadline = setTimeout(() => server.closeAllConnections(), 5000);
  await once(server.close(), "close");
  clearInterval(idleCloseTimer);
  clearTimeout(deadline);
}
