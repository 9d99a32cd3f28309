import { LRUCache } from "lru-cache";
import type { Db } from "@/db/db";
import { prefetchFragments, selectFragments, selectTexts, type StoredFragment } from "@/db/fragments";
import { readSetting } from "@/db/project-settings";
import { selectQuarantinedTrace } from "@/db/quarantine";
import { LABEL_KEYS_SETTING } from "@/lib/assembly/extraction/label-keys";
import { decodeFragmentLogs, decodeFragmentSpans, isLogFragment } from "@/lib/ingest/otlp/fragment";
import { joinLogs } from "@/lib/ingest/otlp/join-logs";
import { canMergeResources, getPinnedProject, getResourceProject } from "@/lib/ingest/otlp/resource-project";
import type { ResourceLogRecord, Span } from "@/lib/ingest/otlp/span";
import {
  EVALUATION_EVENT_NAME,
  extractSpanScores,
  parseEvaluationEvent,
  type WithPinnedProject,
  type Score,
} from "@/lib/ingest/scores/score";

/** `seq` identifies the fragment that contains the score. */
export type StoredScore = WithPinnedProject<Score> & { seq: number };

export interface DecodedFragment extends Pick<StoredFragment, "seq" | "project" | "receivedAt"> {
  isLog: boolean;
  spans: Span[];
  /** The log records that are not scores. */
  messages: ResourceLogRecord[];
  scores: StoredScore[];
}

export interface LoadedTrace {
  fragments: DecodedFragment[];
  /** With their log records as events. */
  spans: Span[];
  /** The scores in its spans, whichever trace they target, and then those that were sent separately for it. */
  scores: StoredScore[];
  /** When its first span was received, in milliseconds since the epoch. */
  receivedAt: number;
  /** When its latest span was received, in milliseconds since the epoch. */
  lastReceivedAt: number;
}

/** Keyed by content hash, so no entry needs invalidation. */
const textCache = new LRUCache<string, Buffer>({ maxSize: 8e6, sizeCalculation: ({ length }) => length + 200 });

/** Loads the texts that `fragments` refer to. */
async function loadTexts(db: Db, fragments: StoredFragment[]): Promise<Map<string, Uint8Array>> {
  const texts = new Map<string, Uint8Array>();
  for (const [project, projectFragments] of Map.groupBy(fragments, (fragment) => fragment.project)) {
    const missingKeys: string[] = [];
    for (const key of projectFragments.flatMap(({ textKeys }) => textKeys)) {
      const bytes = textCache.get(key);
      if (bytes) texts.set(key, bytes);
      else missingKeys.push(key);
    }
    for (const { key, bytes } of missingKeys.length ? await selectTexts(db, project, missingKeys) : []) {
      texts.set(key, bytes);
      textCache.set(key, bytes);
    }
  }
  return texts;
}

/** Loads many traces in a few queries, so that `loadTrace` needs none for them. See `prefetchFragments`. */
export async function prefetchTraces(db: Db, traceIds: string[]): Promise<void> {
  await loadTexts(db, await prefetchFragments(db, traceIds));
}

/** Loads a trace's raw fragments and the texts that they refer to. */
export async function loadFragments(
  db: Db,
  traceId: string,
): Promise<{ fragments: StoredFragment[]; texts: Map<string, Uint8Array> }> {
  const fragments = await selectFragments(db, traceId);
  return { fragments, texts: await loadTexts(db, fragments) };
}

function decodeFragment(traceId: string, fragment: StoredFragment, texts: Map<string, Uint8Array>): DecodedFragment {
  const { seq, project, receivedAt } = fragment;
  const spans = decodeFragmentSpans(fragment, texts);
  const messages: ResourceLogRecord[] = [];
  // Times are capped at the arrival time, so that a vote from a sender with a fast clock does not supersede later votes.
  const scores: StoredScore[] = [];
  for (const span of spans)
    for (const score of extractSpanScores(span))
      scores.push({ ...score, at: Math.min(score.at, receivedAt - 1), pin: getPinnedProject(span.resource), seq });
  for (const record of decodeFragmentLogs(fragment, texts)) {
    const score = record.name === EVALUATION_EVENT_NAME && parseEvaluationEvent(traceId, record);
    if (!score) messages.push(record);
    else
      scores.push({
        ...score,
        at: Math.min(score.at || Infinity, receivedAt),
        pin: getPinnedProject(record.resource),
        seq,
      });
  }
  return { seq, project, receivedAt, isLog: isLogFragment(fragment), spans, messages, scores };
}

/** Decodes `stored`, which is in `seq` order, and applies the projects' label settings to its spans. */
export async function decodeTrace(db: Db, traceId: string, stored: StoredFragment[]): Promise<LoadedTrace> {
  const texts = await loadTexts(db, stored);
  const fragments = stored.map((fragment) => decodeFragment(traceId, fragment, texts));
  const spanFragments = fragments.filter(({ isLog }) => !isLog);
  const logFragments = fragments.filter(({ isLog }) => isLog);
  const spans = spanFragments.flatMap((fragment) => fragment.spans);
  if (logFragments.length > 0)
    joinLogs(
      spans,
      logFragments.map(({ messages }) => messages),
    );
  for (const project of [...new Set(spanFragments.map((fragment) => fragment.project))].sort()) {
    const labelKeys = await readSetting(db, project, LABEL_KEYS_SETTING);
    const projectSpan =
      Object.values(labelKeys).some((keys) => keys.length) &&
      spans.find(({ resource }) => getResourceProject(resource) === project);
    if (projectSpan)
      for (const span of spans)
        if (canMergeResources(projectSpan.resource, span.resource)) span.labelKeys ??= labelKeys;
  }
  return {
    fragments,
    spans,
    scores: [...spanFragments, ...logFragments].flatMap(({ scores }) => scores),
    receivedAt: spanFragments[0]?.receivedAt ?? 0,
    lastReceivedAt: spanFragments.at(-1)?.receivedAt ?? 0,
  };
}

/** Loads a trace up to `revision`, or completely if that is undefined. */
export async function loadTrace(db: Db, traceId: string, revision?: number): Promise<LoadedTrace> {
  return decodeTrace(db, traceId, await selectFragments(db, traceId, { lastSeq: revision }));
}

/** Undefined for a trace that cannot be decoded, or that would crash or hang this thread as it did the analysis. */
export async function loadReadableTrace(db: Db, traceId: string): Promise<LoadedTrace | undefined> {
  if (((await selectQuarantinedTrace(db, traceId))?.failureCount ?? 0) > 1) return undefined;
  return await loadTrace(db, traceId).catch(() => undefined);
}
