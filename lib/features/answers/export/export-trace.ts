import type protobuf from "protobufjs";
import { selectAnswersOfTrace } from "@/db/answers";
import { authorizeAnswer } from "@/lib/features/auth/authorize";
import { hasPermission } from "@/lib/shared/caller";
import { decodeLog, decodeResource } from "@/lib/ingest/otlp/decode";
import { isLogFragment, unpackFragment } from "@/lib/ingest/otlp/fragment";
import { LogMessage, ResourceMessage, ScopeMessage, SpanMessage } from "@/lib/ingest/otlp/messages";
import { NO_PROJECT } from "@/lib/ingest/otlp/pack-batch";
import { getPinnedProject } from "@/lib/ingest/otlp/resource-project";
import { parseProtobufEnvelope } from "@/lib/ingest/otlp/scan-protobuf";
import { isScoreVisible } from "@/lib/ingest/scores/score-scope";
import { loadFragments } from "@/lib/pipeline/traces/load-trace";

const ID_KEYS = new Set(["traceId", "spanId", "parentSpanId"]);

function decodeToObject(type: protobuf.Type, bytes: Buffer): object {
  return type.toObject(type.decode(bytes), { longs: String, bytes: String, json: true });
}

/** OTLP JSON encodes ids in hexadecimal, whereas protobuf JSON uses base64. */
const replaceIdsWithHex = (key: string, value: unknown): unknown =>
  ID_KEYS.has(key) && typeof value === "string" ? Buffer.from(value, "base64").toString("hex") : value;

const SIGNALS = {
  traces: { resources: "resourceSpans", scopes: "scopeSpans", items: "spans", type: SpanMessage },
  logs: { resources: "resourceLogs", scopes: "scopeLogs", items: "logRecords", type: LogMessage },
};

/** The trace of an answer as OTLP JSON: a line of spans, and one of log records if it has any. */
export async function exportTrace(id: string): Promise<{ traceId: string; json: string } | null> {
  const context = await authorizeAnswer("read", id);
  if (!context) return null;
  const { db, row, caller } = context;
  const resourcesBySignal = { traces: [] as object[], logs: [] as object[] };
  const { fragments, texts } = await loadFragments(db, row.traceId);
  const answers = (await selectAnswersOfTrace(db, row.traceId)).filter(({ project }) => project === row.project);
  for (const fragment of fragments) {
    const signal = isLogFragment(fragment) ? "logs" : "traces";
    const { scopes: scopesKey, items: itemsKey, type } = SIGNALS[signal];
    for (const { resource, scopes } of parseProtobufEnvelope(unpackFragment(fragment, texts), signal)) {
      // A trace may cross projects, and posted scores name none.
      const isScore = fragment.project === NO_PROJECT;
      if (!isScore && !hasPermission(caller, "read", fragment.project)) continue;
      const pin = getPinnedProject(decodeResource(resource));
      const isVisible = (item: Buffer): boolean =>
        !isScore ||
        answers.some((answer) =>
          isScoreVisible(answer, { pin, spanId: decodeLog(item).spanId, at: fragment.receivedAt }),
        );
      const visibleScopes = scopes.map(([scope, items]) => [scope, items.filter(isVisible)] as const);
      if (visibleScopes.every(([, items]) => items.length === 0)) continue;
      resourcesBySignal[signal].push({
        resource: decodeToObject(ResourceMessage, resource),
        [scopesKey]: visibleScopes.map(([scope, items]) => ({
          scope: decodeToObject(ScopeMessage, scope),
          [itemsKey]: items.map((item) => decodeToObject(type, item)),
        })),
      });
    }
  }
  const lines = (["traces", "logs"] as const).flatMap((signal) =>
    resourcesBySignal[signal].length
      ? `${JSON.stringify({ [SIGNALS[signal].resources]: resourcesBySignal[signal] }, replaceIdsWithHex)}\n`
      : [],
  );
  return { traceId: row.traceId, json: lines.join("") };
}
