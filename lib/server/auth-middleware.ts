import { AsyncLocalStorage } from "node:async_hooks";
import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { hasPermission, ANONYMOUS_CALLER, type Caller } from "@/lib/shared/caller";
import { logError } from "@/lib/shared/telemetry/log";
import { AppError } from "@/lib/shared/errors";
import { HTTP_STATUS_BY_CODE } from "@/lib/shared/http-errors";
import type { Runtime } from "./runtime";

export type RequestHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

const PUBLIC_PAGE = /^\/(?:sign-in(?:$|\?)|_next\/static\/|logo\.svg$|favicon\.ico$)/;

/** Next finds the nonce in the request's header, and puts it on its scripts. */
function buildContentSecurityPolicy(isDevelopment: boolean): string {
  return [
    "default-src 'none'",
    // In development, React evaluates code for its stack traces and Next's overlay adds inline styles.
    `script-src 'self' 'nonce-${randomBytes(16).toString("base64")}'${isDevelopment ? " 'unsafe-eval'" : ""}`,
    `style-src 'self'${isDevelopment ? " 'unsafe-inline'" : ""}`,
    ...["img", "font", "connect"].map((kind) => `${kind}-src 'self'`),
    // Bars and charts are sized by style attributes, which can load nothing from another host.
    "style-src-attr 'unsafe-inline'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** Authenticates each request on the UI port. The service functions do the authorization. */
export function createAuthMiddleware(
  runtime: Runtime,
  findApiHandler: (path: string) => RequestHandler | undefined,
  servePage: RequestHandler,
): RequestHandler {
  const callers = new AsyncLocalStorage<Caller>();
  runtime.currentCaller = async () => callers.getStore() ?? ANONYMOUS_CALLER;
  return async (request, response) => {
    const { method = "GET", url = "/", httpVersion, headers } = request;
    headers["content-security-policy"] = buildContentSecurityPolicy(runtime.config.dev);
    response.setHeader("content-security-policy", headers["content-security-policy"]);
    response.setHeader("x-content-type-options", "nosniff").setHeader("referrer-policy", "same-origin");
    try {
      const caller = await runtime.identify({ method, httpVersion, header: (name) => headers[name]?.toString() });
      const apiHandler = findApiHandler(url);
      if (apiHandler) response.setHeader("cache-control", "no-store");
      if (apiHandler || hasPermission(caller, "read") || PUBLIC_PAGE.test(url))
        return await callers.run(caller, () => (apiHandler ?? servePage)(request, response));
      response.writeHead(302, { location: `/sign-in?${new URLSearchParams({ next: url }).toString()}` }).end();
    } catch (error) {
      if (!(error instanceof AppError)) logError("request failed", error);
      const { code, message } =
        error instanceof AppError
          ? error
          : new AppError("unavailable", "The server is temporarily unavailable. Retry.");
      if (!response.headersSent) response.writeHead(HTTP_STATUS_BY_CODE[code], { "content-type": "application/json" });
      response.end(JSON.stringify({ error: { code, message } }));
    }
  };
}
