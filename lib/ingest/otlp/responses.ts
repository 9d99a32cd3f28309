import type protobuf from "protobufjs";
import type { ErrorCode } from "@/lib/shared/errors";
import { HTTP_STATUS_BY_CODE } from "@/lib/shared/http-errors";
import type { OtlpBatch } from "./batch";
import { ExportResponse, RpcStatus } from "./messages";

export type OtlpEncoding = "json" | "protobuf";

export interface IntakeResponse {
  status: number;
  headers: Record<string, string>;
  body: Uint8Array;
}

/** The `google.rpc.Code` for each HTTP status that we send. */
const RPC_CODES: Record<number, number> = { 400: 3, 401: 16, 403: 7, 404: 5, 405: 12, 413: 8, 415: 3, 503: 14 };

/** Allows requests from any origin, without cookies. `authorization` is listed because the wildcard excludes it. */
export const CORS_HEADERS = {
  "access-control-allow-origin": "*",
  "access-control-allow-headers": "*, authorization",
  "access-control-max-age": "7200",
};

export function parseEncoding(contentType: string | undefined): OtlpEncoding | null {
  const type = contentType?.split(";")[0]?.trim().toLowerCase();
  if (type === "application/json") return "json";
  return type === "application/x-protobuf" || type === "application/protobuf" ? "protobuf" : null;
}

function createResponse(
  status: number,
  encoding: OtlpEncoding | null,
  type: protobuf.Type,
  value: object,
): IntakeResponse {
  return encoding === "protobuf"
    ? {
        status,
        headers: { "content-type": "application/x-protobuf" },
        body: type.encode(type.fromObject(value)).finish(),
      }
    : { status, headers: { "content-type": "application/json" }, body: Buffer.from(JSON.stringify(value)) };
}

export function createJsonResponse(status: number, value: object): IntakeResponse {
  return createResponse(status, "json", RpcStatus, value);
}

export function createExportResponse(
  encoding: OtlpEncoding,
  { kind, rejected }: Pick<OtlpBatch, "kind" | "rejected">,
): IntakeResponse {
  if (!rejected.length) return createResponse(200, encoding, ExportResponse, {});
  const errorMessage = `Rejected ${rejected.length} of the ${kind}. First error: ${rejected[0]}.`;
  // In protobuf, `rejectedSpans` and `rejectedLogRecords` are both field 1, so one message type encodes either.
  const countField = kind === "logs" && encoding === "json" ? "rejectedLogRecords" : "rejectedSpans";
  return createResponse(200, encoding, ExportResponse, {
    partialSuccess: { [countField]: String(rejected.length), errorMessage },
  });
}

export function createOtlpErrorResponse(
  encoding: OtlpEncoding | null,
  code: ErrorCode,
  message: string,
): IntakeResponse {
  const status = HTTP_STATUS_BY_CODE[code];
  const response = createResponse(status, encoding, RpcStatus, { code: RPC_CODES[status], message });
  if (status === 503) response.headers["retry-after"] = "1";
  if (status === 405) response.headers.allow = "POST";
  return response;
}
