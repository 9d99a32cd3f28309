import { AppError } from "@/lib/shared/errors";

/** The endpoint works, but it rejected this request or its reply is unusable. Other requests can succeed. */
export class LlmReplyError extends AppError {
  constructor(message: string) {
    super("upstream_failed", message);
  }
}

/** The endpoint rejected or truncated the prompt. A shorter one can succeed. */
export class LlmContextError extends LlmReplyError {}

/** The endpoint is down, misconfigured or rate limited, so that any other request would fail too. */
export class LlmEndpointError extends AppError {
  constructor(
    message: string,
    /** `httpStatus` is undefined if there was no response. `retryAfterMs` is from the `Retry-After` header. */
    readonly response: { httpStatus?: number; retryAfterMs?: number } = {},
  ) {
    super("upstream_failed", message);
  }

  get isTransient(): boolean {
    const { httpStatus } = this.response;
    return httpStatus === undefined || httpStatus >= 500 || [408, 429].includes(httpStatus);
  }
}
