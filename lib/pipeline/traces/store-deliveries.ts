import type { Db } from "@/db/db";
import { insertFragments, insertTexts, selectSpanIdsByTrace } from "@/db/fragments";
import { enqueueTraces } from "@/db/analysis-jobs";
import { addToTotal } from "@/db/settings";
import {
  decodeFragmentLogs,
  decodeFragmentSpans,
  isLogFragment,
  serializeSpanContent,
  type Fragment,
} from "@/lib/ingest/otlp/fragment";
import { serializeLogContent } from "@/lib/ingest/otlp/join-logs";
import { MAX_SPANS_PER_TRACE } from "@/lib/ingest/otlp/limits";
import { NO_PROJECT, type PackedResource, type NewFragment } from "@/lib/ingest/otlp/pack-batch";
import { loadFragments } from "./load-trace";

/**
 * How long a trace must receive no span before it is assembled. OTLP has no end-of-trace marker, but the root span
 * usually arrives last.
 */
const DEBOUNCE_MS = { withRoot: 200, without: 1000 };

/** The spans that one project has in one trace. A fragment of log records adds 1 to `size`. */
interface ProjectTraceState {
  spanIds: Set<string>;
  size: number;
  /** The contents stored before this request. Loaded only when a fragment has no new span id. */
  contents?: Partial<Record<"spans" | "logs", Set<string>>>;
}

function buildTraceState(stored: { project: string; spanIds: string[] }[], project: string): ProjectTraceState {
  const state: ProjectTraceState = { spanIds: new Set(), size: 0 };
  for (const other of stored) if (other.project === project) addSpanIds(state, other.spanIds);
  return state;
}

/** Returns how many of the spans are new. */
function addSpanIds(state: ProjectTraceState, spanIds: string[]): number {
  const previousCount = state.spanIds.size;
  for (const id of spanIds) state.spanIds.add(id);
  state.size += spanIds.length || 1;
  return state.spanIds.size - previousCount;
}

function listContents(fragment: Fragment, texts: PackedResource["texts"]): string[] {
  return [
    ...decodeFragmentSpans(fragment, texts).map(serializeSpanContent),
    ...decodeFragmentLogs(fragment, texts).map(serializeLogContent),
  ];
}

/**
 * A span that is resent with different content is stored too, so that the answer does not depend on the order of
 * arrival.
 */
async function isDuplicateFragment(
  db: Db,
  fragment: NewFragment,
  { project, texts }: PackedResource,
  state: ProjectTraceState,
): Promise<boolean> {
  async function loadStoredContents(): Promise<Set<string>> {
    const trace = await loadFragments(db, fragment.traceId);
    const comparableFragments = trace.fragments.filter(
      (other) => other.project === project && isLogFragment(other) === isLogFragment(fragment),
    );
    return new Set(comparableFragments.flatMap((other) => listContents(other, trace.texts)));
  }
  const stored = ((state.contents ??= {})[isLogFragment(fragment) ? "logs" : "spans"] ??= await loadStoredContents());
  return stored.size > 0 && listContents(fragment, texts).every((content) => stored.has(content));
}

/** Returns the number of items rejected because their traces reached `MAX_SPANS_PER_TRACE`. */
export async function storeDeliveries(db: Db, deliveries: PackedResource[]): Promise<number> {
  return (await storeRequests(db, [deliveries]))[0]!;
}

/**
 * Like `storeDeliveries`, for the deliveries of each of `requests`. A request may hold thousands of fragments of one
 * trace, so the stored state of each trace is read once.
 */
export async function storeRequests(db: Db, requests: PackedResource[][]): Promise<number[]> {
  const deliveries = requests.flat();
  const receivedAt = Date.now();
  const storedByTrace = await selectSpanIdsByTrace(
    db,
    deliveries.flatMap(({ fragments }) => fragments.map(({ traceId }) => traceId)),
  );
  const projects = new Map<string, { shares: Map<string, ProjectTraceState>; texts: PackedResource["texts"] }>();
  const newFragments: Parameters<typeof insertFragments>[1] = [];
  const queueEntries = new Map<string, Parameters<typeof enqueueTraces>[1][number]>();
  let newSpanCount = 0;
  const rejectedCounts = new Map<PackedResource, number>();
  for (const delivery of deliveries) {
    const { project } = delivery;
    if (!projects.has(project)) projects.set(project, { shares: new Map(), texts: new Map() });
    const { shares: states, texts } = projects.get(project)!;
    for (const fragment of delivery.fragments) {
      const { traceId, spanIds, textKeys, hasRoot } = fragment;
      const stored = storedByTrace.get(traceId) ?? [];
      const state = states.get(traceId) ?? buildTraceState(stored, project);
      states.set(traceId, state);
      const mayBeDuplicate = stored.length > 0 && spanIds.every((id) => state.spanIds.has(id));
      if (mayBeDuplicate && (await isDuplicateFragment(db, fragment, delivery, state))) continue;
      if (state.size + (spanIds.length || 1) > MAX_SPANS_PER_TRACE) {
        rejectedCounts.set(delivery, (rejectedCounts.get(delivery) ?? 0) + (spanIds.length || 1));
        continue;
      }
      newSpanCount += addSpanIds(state, spanIds);
      const seq = (queueEntries.get(traceId)?.revision ?? stored.length) + 1;
      const debounceMs = hasRoot || project === NO_PROJECT ? DEBOUNCE_MS.withRoot : DEBOUNCE_MS.without;
      queueEntries.set(traceId, { traceId, revision: seq, dueAt: receivedAt + debounceMs });
      newFragments.push(Object.assign(fragment, { seq, project, receivedAt }));
      for (const key of textKeys) texts.set(key, delivery.texts.get(key) as Uint8Array);
    }
  }
  for (const project of [...projects.keys()].sort()) {
    const { texts } = projects.get(project)!;
    if (texts.size) await insertTexts(db, project, texts);
  }
  // The queue rows come first, because they are locked in order. Citus inserts fragments in parallel.
  await enqueueTraces(db, [...queueEntries.values()]);
  await insertFragments(db, newFragments);
  await addToTotal(db, "spans", newSpanCount);
  return requests.map((request) => request.reduce((sum, delivery) => sum + (rejectedCounts.get(delivery) ?? 0), 0));
}
