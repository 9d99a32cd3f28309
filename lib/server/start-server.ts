import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { api } from "@/app/api/api";
import { hasMembers } from "@/db/members";
import { isLoginRequired } from "@/lib/features/auth/authenticate";
import { PACKAGE_ROOT, type ServerConfig } from "./config";
import { createAuthMiddleware, type RequestHandler } from "./auth-middleware";
import { drainServer, startListening } from "./listen";
import { loadDemo } from "./load-demo";
import { handleClientError } from "./handle-client-error";
import type { Runtime } from "./runtime";
import { startRuntime } from "./start-runtime";

async function startNext({ dev, host, port }: ServerConfig): Promise<RequestHandler> {
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  const app = (await import("next")).default({ dir: PACKAGE_ROOT, dev, hostname: host, port });
  // Next prints its config's load time, even with `quiet`. Its warnings and errors do not use `console.log`.
  const { log } = console;
  console.log = () => {};
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}

interface RunningServer {
  runtime: Runtime;
  /** Where this machine reaches the dashboard. */
  url: string;
  /** The link that creates the first admin, if one is needed. */
  firstAdmin?: string;
  stop(): Promise<void>;
}

/** Starts the worker threads, and serves the pages and the API on the main thread. */
export async function startServer(config: ServerConfig): Promise<RunningServer> {
  let pageHandler = config.lazyPages ? undefined : startNext(config);
  const [running] = await Promise.all([startRuntime(config), pageHandler]);
  const { runtime } = running;
  const serveApi = getRequestListener(api.fetch, { overrideGlobalObjects: false });
  const handleRequest = createAuthMiddleware(
    runtime,
    (route) => (/^\/(?:(?:api|v1|otel)\/|arize_phoenix_version)/.test(route) ? serveApi : undefined),
    async (request, response) => (await (pageHandler ??= startNext(config)))(request, response),
  );
  const server = createServer((request, response) => void handleRequest(request, response));
  server.on("clientError", handleClientError);
  const url = await startListening(server, config.host, config.port, "--port");
  runtime.url = config.url ?? url;
  if (config.port === 0) await runtime.intake.setDashboardPort(Number(new URL(url).port));
  const stopController = new AbortController();
  if (config.demo) await loadDemo(runtime, url, stopController.signal);
  const isLockedOut = (await isLoginRequired({ ...config, db: runtime.db })) && !(await hasMembers(runtime.db));
  return {
    runtime,
    url,
    firstAdmin: isLockedOut ? runtime.url + (await runtime.writer.storeInvitation(null, null)) : undefined,
    async stop() {
      stopController.abort();
      await drainServer(server);
      await running.stop();
    },
  };
}
