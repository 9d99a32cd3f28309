import { ERROR_CODES, type AppError, type ErrorCode } from "./errors";

/** Only code that writes an HTTP response reads this. Services throw an `AppError`. */
export const HTTP_STATUS_BY_CODE = {
  invalid_request: 400,
  invalid_file: 400,
  unauthenticated: 401,
  permission_denied: 403,
  not_found: 404,
  method_not_allowed: 405,
  request_timeout: 408,
  conflict: 409,
  failed_precondition: 409,
  payload_too_large: 413,
  unsupported_media_type: 415,
  rate_limited: 429,
  headers_too_large: 431,
  internal: 500,
  upstream_failed: 502,
  unavailable: 503,
} as const satisfies Record<ErrorCode, number>;

export interface ErrorBody {
  error: Pick<AppError, "code" | "message">;
}

/** The most general code of `status`, for a response that has no code of its own. */
export function getErrorCode(status: number): ErrorCode {
  return ERROR_CODES.find((code) => HTTP_STATUS_BY_CODE[code] === status) ?? "internal";
}

export function createErrorResponse(code: ErrorCode, message: string): Response {
  return Response.json({ error: { code, message } } satisfies ErrorBody, {
    status: HTTP_STATUS_BY_CODE[code],
    headers: code === "unavailable" ? { "retry-after": "1" } : {},
  });
}
