import ky, { HTTPError, TimeoutError, type Options, type RetryOptions } from "ky";
import * as z from "zod";
import { AppError } from "./errors";
import { getRootCause } from "./text/error-message";

/** A URL that a user configures for ragcause to call. */
export const outboundUrlSchema = z
  .url({ protocol: /^https?$/, error: "must be a URL that starts with https:// or http://" })
  .max(2000)
  .refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url), "must not contain a user name or password");

export interface RequestOptions extends Pick<Options, "method" | "json" | "body" | "searchParams" | "redirect"> {
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** Per attempt, until the response headers. */
  timeoutMs?: number;
  /** Overrides fields of `DEFAULT_RETRY`. */
  retry?: RetryOptions;
}

/** `message` names only the host, because the path of a webhook is a secret and a response body can repeat one. */
export class HttpClientError extends AppError {
  constructor(
    message: string,
    /** Undefined after a timeout or a connection error. */
    readonly response?: { status: number; body: unknown },
  ) {
    super("upstream_failed", message);
  }
}

const DEFAULT_RETRY = {
  limit: 2,
  methods: ["get", "post", "put", "delete"],
  statusCodes: [408, 429, 500, 502, 503, 504],
  maxRetryAfter: 5000,
  retryOnTimeout: true,
} satisfies RetryOptions;

// A redirect would send the headers, and any API key in them, to another host.
const client = ky.create({ headers: { "user-agent": "ragcause" }, redirect: "manual" });

function convertError(error: unknown, host: string, timeoutMs: number): HttpClientError {
  if (error instanceof HTTPError) {
    const { status } = error.response;
    const hint = status >= 300 && status < 400 ? ", a redirect, which is not followed: use the final URL" : "";
    return new HttpClientError(`${host} returned HTTP ${status}${hint}.`, { status, body: error.data });
  }
  if (error instanceof TimeoutError || (error instanceof DOMException && error.name === "TimeoutError"))
    return new HttpClientError(`Request to ${host} timed out after ${timeoutMs / 1000} s.`);
  // The messages of other errors can quote the URL or a header.
  const { code } = getRootCause(error) as NodeJS.ErrnoException;
  return new HttpClientError(`Cannot connect to ${host}${code ? ` (${code})` : ""}.`);
}

/** Returns a 2xx response, or throws an `HttpClientError`. Timeouts and connection errors are retried by default. */
export async function sendRequest(url: string, options: RequestOptions = {}): Promise<Response> {
  const { timeoutMs = 10_000, signal, retry: retryOverrides, ...request } = options;
  const retry = { ...DEFAULT_RETRY, ...retryOverrides };
  // ky's timeout ends with the headers. This one also covers a body that never ends.
  const deadline = AbortSignal.timeout((timeoutMs + retry.maxRetryAfter) * (retry.limit + 1));
  try {
    return await client(url, {
      ...request,
      retry,
      timeout: timeoutMs,
      signal: AbortSignal.any(signal ? [deadline, signal] : [deadline]),
    });
  } catch (error) {
    throw convertError(error, new URL(url).host, timeoutMs);
  }
}

/** Posts to a webhook. A retry can deliver `json` twice, so send an `idempotency-key` header. */
export async function postJson(url: string, json: object, options?: RequestOptions): Promise<void> {
  await (await sendRequest(url, { ...options, method: "post", json })).body?.cancel();
}
