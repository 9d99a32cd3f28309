import { STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import type { ErrorCode } from "@/lib/shared/errors";
import { HTTP_STATUS_BY_CODE } from "@/lib/shared/http-errors";

const ERROR_RESPONSES: Record<string, [code: ErrorCode, message: string]> = {
  HPE_HEADER_OVERFLOW: ["headers_too_large", "The request URL and headers exceed the size limit."],
  ERR_HTTP_REQUEST_TIMEOUT: ["request_timeout", "Timed out while reading the request."],
};

/** Sends a JSON error for a request that Node rejects before any handler runs. Node's default response has no body. */
export function handleClientError(error: NodeJS.ErrnoException, socket: Duplex): void {
  const [code, message] = ERROR_RESPONSES[error.code ?? ""] ?? ["invalid_request", "Malformed HTTP request."];
  const status = HTTP_STATUS_BY_CODE[code];
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\ncontent-type: application/json`;
  if (socket.writable) socket.write(`${head}\r\n\r\n${JSON.stringify({ error: { code, message } })}`);
  socket.destroy();
}
