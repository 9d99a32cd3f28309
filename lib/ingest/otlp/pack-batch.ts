import { SELF_TELEMETRY_KEY } from "@/lib/shared/telemetry/start-telemetry";
import type { OtlpBatch, RawSpan } from "./batch";
import { decodeResource } from "./decode";
import { packFragment, type Fragment } from "./fragment";
import { getResourceProject } from "./resource-project";

export interface NewFragment extends Fragment {
  traceId: string;
  /** Empty for log records. */
  spanIds: string[];
  hasRoot: boolean;
}

/** The fragments that one resource sent in one request, packed for the writer thread. */
export interface PackedResource {
  project: string;
  fragments: NewFragment[];
  texts: Map<string, Uint8Array>;
}

/** The project of a posted score, which belongs to the project of its trace. */
export const NO_PROJECT = "";

export function packBatch({ kind, groups }: OtlpBatch): PackedResource[] {
  return groups.flatMap(({ resource, spans }) => {
    const attributes = decodeResource(resource);
    if (SELF_TELEMETRY_KEY in attributes || !spans.length) return [];
    const traces = new Map<string, RawSpan[]>();
    for (const span of spans) traces.getOrInsert(span.traceId, []).push(span);
    const texts = new Map<string, Uint8Array>();
    const fragments = [...traces].map(([traceId, traceSpans]) => ({
      traceId,
      spanIds: kind === "spans" ? traceSpans.map((span) => span.spanId) : [],
      hasRoot: traceSpans.some((span) => span.isRoot),
      ...packFragment(resource, traceSpans, texts, kind),
    }));
    return { project: kind === "scores" ? NO_PROJECT : getResourceProject(attributes), fragments, texts };
  });
}
