import { getErrorMessage } from "@/lib/shared/text/error-message";

/** One span's protobuf bytes, with the fields that intake needs. */
export interface RawSpan {
  traceId: string;
  spanId: string;
  isRoot: boolean;
  bytes: Buffer;
  /** The encoded instrumentation scope. */
  scope: Buffer;
  /** Retrieved passages in its attributes, as views of `bytes`. */
  passages: Buffer[];
}

/** A parsed request, independent of its encoding. */
export interface OtlpBatch {
  /** For `logs` and `scores`, each item of `spans` is a log record. Posted scores have no project. */
  kind: "spans" | "logs" | "scores";
  groups: { resource: Buffer; spans: RawSpan[] }[];
  /** The reason for each rejected item. */
  rejected: string[];
}

/** A partially parsed export request: the encoded resources, each with its encoded scopes and their items. */
export type OtlpEnvelope<Item> = { resource: Buffer; scopes: [scope: Buffer, items: Item[]][] }[];

export type OtlpSignal = "traces" | "logs" | "metrics";

/** The body contains a different OTLP signal than the request path accepts. */
export class WrongSignalError extends Error {
  constructor(actualSignal: OtlpSignal) {
    super(`The request body contains ${actualSignal}. Send them to /v1/${actualSignal}`);
  }
}

/**
 * Applies `scanItem` to each item of `envelope`. An item that throws is omitted, and its error is added to `rejected`.
 */
export function buildBatch<Item>(
  kind: OtlpBatch["kind"],
  envelope: OtlpEnvelope<Item>,
  scanItem: (item: Item, scope: Buffer) => RawSpan | undefined,
): OtlpBatch {
  const batch: OtlpBatch = { kind, groups: [], rejected: [] };
  for (const { resource, scopes } of envelope) {
    const spans: RawSpan[] = [];
    for (const [scope, items] of scopes) {
      for (const item of items) {
        try {
          const span = scanItem(item, scope);
          if (span) spans.push(span);
        } catch (error) {
          batch.rejected.push(getErrorMessage(error));
        }
      }
    }
    batch.groups.push({ resource, spans });
  }
  return batch;
}
