import { findFirstValue, readFlattenedList, toFiniteNumber, toNonBlankString } from "@/lib/assembly/conventions/values";
import type { Attributes, LogRecord, Span, AttributeValue } from "@/lib/ingest/otlp/span";

/**
 * A named evaluation of a trace by a user or a program. The project's score rules later classify it as a vote or a
 * signal.
 */
export interface Score {
  traceId: string;
  spanId: string | null;
  /** The id of the model's response that it is about, for a sender that knows no span. */
  responseId?: string | null;
  /** Set when it is about a whole session. */
  sessionId?: string | null;
  /** Set when it is about one of the documents that its span retrieved. Counted from 0. */
  documentIndex?: number | null;
  /** A later score with the same id replaces this one. */
  id: string | null;
  name: string;
  value: number | boolean | null;
  label: string | null;
  comment: string | null;
  /** Null if the sender does not specify it. */
  by: "human" | "machine" | null;
  userId: string | null;
  /** Milliseconds since the epoch. */
  at: number;
}

/** `pin` is the project that the sender's API key is limited to, or empty. */
export type WithPinnedProject<T> = T & { pin: string };

export const EVALUATION_EVENT_NAME = "gen_ai.evaluation.result";

/** The attribute of an evaluation event that holds each field. */
export const SCORE_KEYS = {
  id: "ragcause.score.id",
  name: "gen_ai.evaluation.name",
  value: "gen_ai.evaluation.score.value",
  label: "gen_ai.evaluation.score.label",
  comment: "gen_ai.evaluation.explanation",
  by: "ragcause.score.by",
  userId: "user.id",
  responseId: "gen_ai.response.id",
  sessionId: "ragcause.score.session_id",
  documentIndex: "ragcause.score.document_index",
} as const;

const USER_KEYS = [SCORE_KEYS.userId, "enduser.id"];

const toMilliseconds = (nanoseconds: bigint): number => Number(nanoseconds / 1_000_000n);
const parseScoreValue = (value: AttributeValue | undefined): Score["value"] =>
  typeof value === "boolean" ? value : (toFiniteNumber(value) ?? null);

export function parseAnnotatorKind(kind: string | undefined): Score["by"] {
  return kind === undefined ? null : /^human$/i.test(kind) ? "human" : "machine";
}

/** Reads a GenAI evaluation event, whether it came as a log record or on a span. */
export function parseEvaluationEvent(traceId: string, { spanId, time, attributes }: Omit<LogRecord, "traceId">): Score {
  const getText = (field: keyof typeof SCORE_KEYS): string | null =>
    toNonBlankString(attributes[SCORE_KEYS[field]]) ?? null;
  return {
    traceId,
    spanId,
    responseId: getText("responseId"),
    sessionId: getText("sessionId"),
    documentIndex: toFiniteNumber(attributes[SCORE_KEYS.documentIndex]) ?? null,
    id: getText("id"),
    name: getText("name") ?? "evaluation",
    value: parseScoreValue(attributes[SCORE_KEYS.value]),
    label: getText("label"),
    comment: getText("comment"),
    by: parseAnnotatorKind(getText("by") ?? undefined),
    userId: findFirstValue(attributes, USER_KEYS, toNonBlankString) ?? null,
    at: toMilliseconds(time),
  };
}

const ANNOTATION_PREFIXES = ["annotation", "evaluation"].flatMap((itemKey) => [
  [`${itemKey}s`, itemKey],
  [`trace.${itemKey}s`, itemKey],
]);

/** The scores recorded on `span`. If it has exactly one link, they apply to the linked span. */
export function extractSpanScores(span: Span): Score[] {
  const { attributes, events, links, end } = span;
  const target = (links.length === 1 && links[0]) || span;
  const { traceId, spanId } = target;
  const scores = events.flatMap((event) =>
    event.name === EVALUATION_EVENT_NAME ? parseEvaluationEvent(traceId, { ...event, spanId }) : [],
  );
  if (SCORE_KEYS.name in attributes)
    scores.push(parseEvaluationEvent(traceId, { spanId, name: "", time: end, attributes }));
  if (!Object.keys(attributes).some((key) => key.endsWith("tion.name") || key.endsWith("tion.annotator_kind")))
    return scores;

  for (const [listKey = "", itemKey] of ANNOTATION_PREFIXES) {
    scores.push(
      ...readFlattenedList(attributes, listKey).map((item: Attributes): Score => {
        const getText = (field: string): string | undefined => toNonBlankString(item[`${itemKey}.${field}`]);
        const by = parseAnnotatorKind(getText("annotator_kind")) ?? (itemKey === "evaluation" ? "machine" : null);
        return {
          traceId,
          spanId: listKey.startsWith("trace.") ? null : spanId,
          id: null,
          name: getText("name") ?? "feedback",
          value: parseScoreValue(item[`${itemKey}.score`]),
          label: getText("label") ?? null,
          comment: getText("explanation") ?? null,
          by,
          userId: getText("identifier") ?? null,
          at: toMilliseconds(end),
        };
      }),
    );
  }
  return scores;
}

/** The keys in `attributes` that belong to scores by `userId`. */
export function listUserScoreKeys(attributes: Attributes, userId: string): string[] {
  const keys = Object.keys(attributes);
  const userIdKeys = keys.filter((key) => toNonBlankString(attributes[key]) === userId);
  const prefixes = userIdKeys.flatMap((key) => {
    if (USER_KEYS.includes(key)) return SCORE_KEYS.name in attributes ? [key, "gen_ai.evaluation."] : [];
    return /^(?:trace\.)?(?:annotation|evaluation)s\.\d+\.(?=\w+\.identifier$)/.exec(key) ?? [];
  });
  return keys.filter((key) => prefixes.some((prefix) => key.startsWith(prefix)));
}

/** Oldest first, without those that a later one replaces. */
export function selectCurrentScores(scores: Score[]): Score[] {
  const latest = new Map<string, Score>();
  for (const score of scores.toSorted((a, b) => a.at - b.at)) {
    const { id, name, spanId, responseId, sessionId, documentIndex, userId } = score;
    const key = id ?? JSON.stringify([name, spanId ?? responseId, sessionId, documentIndex, userId]);
    latest.delete(key);
    latest.set(key, score);
  }
  return [...latest.values()];
}
