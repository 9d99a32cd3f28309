import type { Db } from "@/db/db";
import { selectSpanIds } from "@/db/fragments";
import { isTraceQueued, requeueTrace } from "@/db/analysis-jobs";
import {
  moveFragment,
  resetPlaceholderTrace,
  selectSessionAnswers,
  selectTracesOfSpan,
  type SessionAnswer,
} from "@/db/span-traces";
import { lockAllWrites } from "@/db/transaction";
import { decodeFragmentLogs } from "@/lib/ingest/otlp/fragment";
import { createResponseKey, createSessionKey, createPlaceholderTraceId } from "@/lib/ingest/otlp/placeholder-ids";
import { getPinnedProject, getResourceProject } from "@/lib/ingest/otlp/resource-project";
import type { Span } from "@/lib/ingest/otlp/span";
import { findSecondaryProjects } from "@/lib/ingest/scores/score-scope";
import { getResponseId } from "@/lib/ingest/scores/response-ids";
import { loadFragments, loadTrace } from "@/lib/pipeline/traces/load-trace";

const MAX_CANDIDATE_TRACES = 10;
const MAX_SESSION_ANSWERS = 1000;

/** The spans of the traces that have the span id or response key `key`, in the order that the traces arrived. */
async function loadCandidateSpans(db: Db, key: string): Promise<Span[]> {
  const traces = [];
  for (const traceId of await selectTracesOfSpan(db, key, MAX_CANDIDATE_TRACES))
    traces.push(await loadTrace(db, traceId));
  return traces.sort((a, b) => a.receivedAt - b.receivedAt).flatMap(({ spans }) => spans);
}

/** Selects the trace for a score that was sent with `pin`. Undefined if none matches yet, or if several projects do. */
function chooseTrace(spans: Span[], key: string, pin: string): string | undefined {
  if (pin) return spans.find(({ resource }) => getResourceProject(resource) === pin)?.traceId;
  const matchingSpans = spans.filter(
    (span) => span.spanId === key || createResponseKey(getResponseId(span) ?? "") === key,
  );
  const secondaryProjects = findSecondaryProjects(
    matchingSpans.map(({ resource }) => getResourceProject(resource)),
    matchingSpans,
  );
  return matchingSpans.find(({ resource }) => !secondaryProjects.has(getResourceProject(resource)))?.traceId;
}

/**
 * Selects the trace of the last turn that started by `castAtUs`, or else of the first turn. `turns` is newest first.
 * Undefined if the session id occurs in several projects.
 */
function chooseSessionTrace(turns: SessionAnswer[], pin: string, castAtUs: number): string | undefined {
  const candidates = pin ? turns.filter(({ project }) => project === pin) : turns;
  if (new Set(candidates.map(({ project }) => project)).size > 1) return undefined;
  return (candidates.find(({ at }) => at <= castAtUs) ?? candidates.at(-1))?.traceId;
}

/** Moves the scores that wait for the span id, response key or session key `key` to their traces, if those have arrived. */
export async function movePendingScores(db: Db, key: string): Promise<void> {
  const placeholderTraceId = createPlaceholderTraceId(key);
  if ((await selectSpanIds(db, placeholderTraceId)).length === 0) return;
  const turns = (await selectSessionAnswers(db, key, MAX_SESSION_ANSWERS)).filter(
    ({ sessionId }) => createSessionKey(sessionId!) === key,
  );
  // The turns that arrived before the scores are ahead of them in the queue, and may not be analysed yet.
  if (turns.length && (await isTraceQueued(db, placeholderTraceId))) return;
  const spans = turns.length
    ? []
    : (await loadCandidateSpans(db, key)).filter(({ traceId }) => traceId !== placeholderTraceId);
  if (turns.length + spans.length === 0) return;
  lockAllWrites(db);
  const { fragments, texts } = await loadFragments(db, placeholderTraceId);
  const moves = fragments.map((fragment) => {
    const [record] = decodeFragmentLogs(fragment, texts);
    const pin = getPinnedProject(record?.resource ?? {});
    // An imported score was cast long before it arrived.
    const castAtUs = Math.min(Number((record?.time ?? 0n) / 1000n) || Infinity, fragment.receivedAt * 1000);
    const traceId = turns.length ? chooseSessionTrace(turns, pin, castAtUs) : chooseTrace(spans, key, pin);
    return { seq: fragment.seq, traceId: traceId ?? placeholderTraceId };
  });
  if (moves.every(({ traceId }) => traceId === placeholderTraceId)) return;
  await resetPlaceholderTrace(db, placeholderTraceId);
  // In order, so that the fragments that stay can be numbered from 1 again.
  const revisions = new Map<string, number>();
  for (const { seq, traceId } of moves) {
    const revision =
      revisions.get(traceId) ?? (traceId === placeholderTraceId ? 0 : (await selectSpanIds(db, traceId)).length);
    revisions.set(traceId, revision + 1);
    await moveFragment(db, { traceId: placeholderTraceId, seq }, { traceId, seq: revision + 1 });
  }
  for (const traceId of revisions.keys()) await requeueTrace(db, traceId);
}
