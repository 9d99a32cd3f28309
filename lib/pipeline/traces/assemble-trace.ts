import { hash } from "node:crypto";
import type { Db } from "@/db/db";
import type { LocatedAnswer } from "@/lib/assembly/answer";
import { assembleLocatedAnswers } from "@/lib/assembly/assemble-answers";
import type { Span } from "@/lib/ingest/otlp/span";
import { buildScoreScopes, indexScores, type ScoreScope } from "@/lib/ingest/scores/score-scope";
import type { MeasuredRow } from "./analysis";
import type { DecodedFragment, LoadedTrace } from "./load-trace";
import { extractTraceVotes, type TraceVotes } from "./trace-scores";

/** An answer with the fields of its row that need no diagnosis. */
export interface AnswerInput extends LocatedAnswer, Pick<MeasuredRow, "at" | "source" | "inputDigest"> {
  scope: ScoreScope;
}

export interface AssembledTrace extends TraceVotes {
  trace: LoadedTrace;
  /** The subset of the trace's spans that was assembled. */
  spans: Span[];
  inputs: AnswerInput[];
}

/** The year 2001, in microseconds. A clock that was never set, or seconds sent as nanoseconds, fall before it. */
const MIN_START_TIME_US = 1e15;
const MAX_CLOCK_SKEW_MS = 5 * 60_000;

/** In microseconds. The arrival time replaces a `startedAt` that is implausibly early, or later than the arrival. */
function resolveAnswerTime(startedAt: number, { receivedAt, lastReceivedAt }: LoadedTrace): number {
  const isPlausible = startedAt > MIN_START_TIME_US && startedAt <= (lastReceivedAt + MAX_CLOCK_SKEW_MS) * 1000;
  return isPlausible ? startedAt : receivedAt * 1000;
}

/** For each span id, the fragments that contain the span or one of its log records. */
function mapFragmentSeqs(fragments: DecodedFragment[]): Map<string | null, number[]> {
  const seqsBySpanId = new Map<string | null, number[]>();
  for (const { seq, spans, messages } of fragments)
    for (const { spanId } of [...spans, ...messages]) seqsBySpanId.getOrInsert(spanId, []).push(seq);
  return seqsBySpanId;
}

/** Assembles `spans`, which belong to `trace`. `settings` serializes the other inputs of the analysis. */
export async function assembleTrace(
  db: Db,
  traceId: string,
  trace: LoadedTrace,
  spans: Span[],
  settings: string,
): Promise<AssembledTrace> {
  const answers = assembleLocatedAnswers(spans);
  const scopes = buildScoreScopes(answers, spans);
  const traceVotes = await extractTraceVotes(db, traceId, trace, scopes);
  const seqsBySpanId = answers.length > 1 && mapFragmentSeqs(trace.fragments);
  const [listScores, listVotes] = [indexScores(traceVotes.scores), indexScores(traceVotes.votes ?? [])];
  const inputs = answers.map(({ answer, location, part }, index): AnswerInput => {
    const [scope, at] = [scopes[index]!, resolveAnswerTime(answer.startedAt, trace)];
    if (!seqsBySpanId) return { answer, location, scope, at, source: null, inputDigest: null };
    const spanSeqs = [...location.spanIds, ...location.sharedSpanIds].flatMap((id) => seqsBySpanId.get(id) ?? []);
    const source = { ...part!, fragmentSeqs: [...new Set([...spanSeqs, ...listScores(scope).map(({ seq }) => seq)])] };
    const inputDigest = hash("sha1", JSON.stringify([settings, source, scope, at, listVotes(scope)]), "base64url");
    return { answer, location, scope, at, source, inputDigest };
  });
  return { ...traceVotes, trace, spans, inputs };
}
