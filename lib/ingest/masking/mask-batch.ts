import type protobuf from "protobufjs";
import type { OtlpBatch, RawSpan } from "@/lib/ingest/otlp/batch";
import { decodeResource } from "@/lib/ingest/otlp/decode";
import { LogMessage, ResourceMessage, SpanMessage } from "@/lib/ingest/otlp/messages";
import { PINNED_PROJECT_KEY, getResourceProject } from "@/lib/ingest/otlp/resource-project";
import { scanSpan } from "@/lib/ingest/otlp/scan-protobuf";
import { CREDENTIAL_HINT } from "./credentials";
import { maskText } from "./mask-text";
import type { Mask } from "./masking";

/** These attributes determine a trace's project and release. */
const UNMASKED_KEYS = new Set([PINNED_PROJECT_KEY, "service.name", "service.version", "openinference.project.name"]);

/** Masks every string of the decoded `message` in place. Returns whether any changed. */
function maskFields(message: Record<string, unknown>, mask: Mask, outerKey = ""): boolean {
  const key = typeof message.key === "string" ? message.key : outerKey;
  let hasChanged = false;
  for (const [field, value] of UNMASKED_KEYS.has(key) ? [] : Object.entries(message)) {
    if (typeof value === "string" && field !== "key")
      hasChanged = (message[field] = maskText(value, mask, key)) !== value || hasChanged;
    else if (typeof value === "object" && value && !ArrayBuffer.isView(value))
      hasChanged = maskFields(value as typeof message, mask, key) || hasChanged;
  }
  return hasChanged;
}

/** Throws if a message that may need masking cannot be decoded. */
function maskBytes(bytes: Buffer, type: protobuf.Type, mask: Mask): Buffer {
  if (mask.onlyCredentials && !CREDENTIAL_HINT.test(bytes.toString("latin1"))) return bytes;
  const message = type.decode(bytes);
  return maskFields(message as unknown as Record<string, unknown>, mask)
    ? Buffer.from(type.encode(message).finish())
    : bytes;
}

/** `getProjectMask` receives undefined for posted scores, unless their API key is limited to one project. */
export function maskBatch(batch: OtlpBatch, getProjectMask: (project: string | undefined) => Mask): OtlpBatch {
  const rejected = [...batch.rejected];
  const groups = batch.groups.map(({ resource, spans }) => {
    const attributes = decodeResource(resource);
    const mask = getProjectMask(
      batch.kind === "scores" && !(PINNED_PROJECT_KEY in attributes) ? undefined : getResourceProject(attributes),
    );
    function maskSpan(span: RawSpan): RawSpan | [] {
      try {
        const bytes = maskBytes(span.bytes, batch.kind === "spans" ? SpanMessage : LogMessage, mask);
        if (bytes === span.bytes) return span;
        return { ...span, bytes, passages: batch.kind === "spans" ? scanSpan(bytes, span.scope).passages : [] };
      } catch {
        rejected.push("it could not be decoded for masking");
        return [];
      }
    }
    return { resource: maskBytes(resource, ResourceMessage, mask), spans: spans.flatMap(maskSpan) };
  });
  return { ...batch, groups, rejected };
}
