/** The values of `error.code` in the API's error body. They are public, so none is ever renamed. */
export const ERROR_CODES = [
  "invalid_request",
  "invalid_file",
  "unauthenticated",
  "permission_denied",
  "not_found",
  "method_not_allowed",
  "request_timeout",
  "conflict",
  "failed_precondition",
  "payload_too_large",
  "unsupported_media_type",
  "rate_limited",
  "headers_too_large",
  "internal",
  "upstream_failed",
  "unavailable",
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

/** An expected failure. `message` is for the user and can change; programs branch on `code`. */
export class AppError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function hasErrorCode(error: unknown, code: ErrorCode): boolean {
  return error instanceof AppError && error.code === code;
}
