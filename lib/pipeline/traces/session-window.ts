import { LRUCache } from "lru-cache";
import type { Db } from "@/db/db";
import { selectFragments, selectFragmentsBySeq } from "@/db/fragments";
import { listModelCalls } from "@/lib/assembly/extraction/find-exchange";
import { refersToTurns } from "@/lib/assembly/tree/find-turns";
import { buildSteps, type Step } from "@/lib/assembly/tree/steps";
import { indexScores, type ScoreScope } from "@/lib/ingest/scores/score-scope";
import { assembleTrace, type AnswerInput, type AssembledTrace } from "./assemble-trace";
import { decodeTrace, type DecodedFragment } from "./load-trace";

// A new turn is assembled with a window of its session: the latest turns, and as context the last settled turns of each
// shape, since those decide how the new spans are split. If the new data could change a settled turn, or if the context
// turns come out differently, the window is discarded and the whole trace is assembled.

/** A stored turn that is not analysed again. */
interface SettledTurn {
  inputDigest: string;
  scope: ScoreScope;
  question: string | null;
  answer: string | null;
  /** See `serializeShape` and `serializeAssembly`. */
  shape: string;
  assembly: string;
}

export interface SessionWindow {
  settings: string;
  settledTurns: SettledTurn[];
  /** The suffix of `settledTurns` of each shape. */
  contextTurns: SettledTurn[];
  /** Whether each span of a settled turn is omitted from the window. */
  settledSpans: Map<string, boolean>;
  /** The ancestors that settled turns share. */
  sharedSpanIds: Set<string>;
  /** The latest start time of a settled span, in nanoseconds. */
  settledUntil: bigint;
  /** See `serializeScores`. */
  scores: string;
  /** The fragments up to `revision` that are in the window. */
  fragmentSeqs: number[];
  revision: number;
}

/** The latest turns are never settled, because their spans and scores are the most likely to be late. */
const OPEN_TURN_COUNT = 2;
const CONTEXT_TURNS_PER_SHAPE = 2;
const MAX_CACHED_TURNS = 10_000;
const TTL_MS = 60 * 60_000;

const windows = new LRUCache<string, SessionWindow>({
  maxSize: MAX_CACHED_TURNS,
  sizeCalculation: ({ settledTurns }) => settledTurns.length,
  ttl: TTL_MS,
  ttlAutopurge: true,
});

const serializeAssembly = ({ location, source }: AnswerInput): string => JSON.stringify([location, source]);

/** The scores and votes of each of `turns`. */
function serializeScores({ scores, votes }: AssembledTrace, turns: SettledTurn[]): string {
  if (scores.length === 0) return "";
  const [listScores, listVotes] = [indexScores(scores), indexScores(votes ?? [])];
  return JSON.stringify(turns.map(({ scope }) => [listScores(scope).map(({ seq }) => seq), listVotes(scope)]));
}

/** The properties of a turn that affect how other spans are split. `steps` are those of `location.spanIds`. */
function serializeShape({ location, source, answer }: AnswerInput, steps: Step[]): string {
  const stepIds = new Set(source!.stepIds);
  const stepKinds = steps.map(({ span, name, operation }) => {
    const isInner = stepIds.has(span.spanId) && stepIds.has(span.parentId ?? "");
    return isInner ? operation : `${operation} ${stepIds.has(span.spanId)} ${name}`;
  });
  return JSON.stringify([location.sharedSpanIds, answer.retrieval, [...new Set(stepKinds)]]);
}

function canChangeSettledTurn(window: SessionWindow, { isLog, project, spans, messages }: DecodedFragment): boolean {
  const { settledSpans, sharedSpanIds, settledUntil, settledTurns } = window;
  return (
    (!isLog && project !== settledTurns[0]!.scope.project) ||
    [...spans, ...messages].some(({ spanId }) => settledSpans.has(spanId ?? "") || sharedSpanIds.has(spanId ?? "")) ||
    spans.some(({ parentId, start }) => settledSpans.has(parentId ?? "") || start <= settledUntil)
  );
}

/** Whether `assembled`, the result for `window` and the newer fragments, agrees with the settled turns. */
function isConsistent(
  { contextTurns, settledTurns, settledSpans, scores }: SessionWindow,
  assembled: AssembledTrace,
): boolean {
  const { inputs, spans, trace } = assembled;
  const openTurns = inputs.slice(contextTurns.length);
  const stepIds = new Set(openTurns.flatMap(({ source }) => source!.stepIds));
  const otherSpans = spans.filter(({ spanId }) => !stepIds.has(spanId) && !settledSpans.has(spanId));
  return (
    openTurns.length > 0 &&
    contextTurns.every(({ assembly }, index) => assembly === serializeAssembly(inputs[index]!)) &&
    Math.min(...openTurns.map(({ scope }) => scope.voteScope!.from ?? 0)) ===
      settledTurns.at(-1)!.scope.voteScope!.until &&
    // The span that a response id refers to may be outside the window.
    !trace.scores.some(({ responseId }) => responseId) &&
    serializeScores(assembled, settledTurns) === scores &&
    !refersToTurns(listModelCalls(buildSteps(otherSpans)), settledTurns)
  );
}

export const hasSessionWindow = (traceId: string): boolean => windows.has(traceId);

/**
 * Assembles the turns after the settled ones. Returns undefined if the whole trace must be assembled. `storedDigests`
 * are those of the trace's rows.
 */
export async function assembleWindow(
  db: Db,
  traceId: string,
  settings: string,
  storedDigests: Set<string | null>,
): Promise<(AssembledTrace & { window: SessionWindow }) | undefined> {
  const window = windows.get(traceId);
  windows.delete(traceId);
  if (window?.settings !== settings || !window.settledTurns.every(({ inputDigest }) => storedDigests.has(inputDigest)))
    return undefined;
  const trace = await decodeTrace(db, traceId, [
    ...(await selectFragmentsBySeq(db, traceId, window.fragmentSeqs)),
    ...(await selectFragments(db, traceId, { firstSeq: window.revision + 1 })),
  ]);
  if (trace.fragments.some((fragment) => fragment.seq > window.revision && canChangeSettledTurn(window, fragment)))
    return undefined;
  const spans = trace.spans.filter(({ spanId }) => !window.settledSpans.get(spanId));
  const assembled = await assembleTrace(db, traceId, trace, spans, settings);
  if (assembled.inputs.length < 2 || !isConsistent(window, assembled)) return undefined;
  return { ...assembled, inputs: assembled.inputs.slice(window.contextTurns.length), window };
}

/** The leading `inputs` that are stored already, and that are in the order of their start times. */
function listSettlingTurns(inputs: AnswerInput[], storedDigests: Set<string | null>): AnswerInput[] {
  const count = inputs.findIndex(
    ({ answer, at, inputDigest, scope }, index) =>
      index >= inputs.length - OPEN_TURN_COUNT ||
      !storedDigests.has(inputDigest) ||
      at !== answer.startedAt ||
      scope.voteScope!.until !== inputs[index + 1]!.scope.voteScope!.from,
  );
  return inputs.slice(0, Math.max(0, count));
}

function settleTurn(window: SessionWindow, input: AnswerInput, steps: Step[]): void {
  const {
    inputDigest,
    scope,
    location,
    answer: { question, answer },
  } = input;
  const shape = serializeShape(input, steps);
  const turn = { inputDigest: inputDigest!, scope, question, answer, shape, assembly: serializeAssembly(input) };
  window.settledTurns.push(turn);
  window.contextTurns.push(turn);
  for (const spanId of location.spanIds) window.settledSpans.set(spanId, false);
  for (const spanId of location.sharedSpanIds) window.sharedSpanIds.add(spanId);
  for (const { span } of steps) if (span.start > window.settledUntil) window.settledUntil = span.start;
  const omittedTurn = window.contextTurns.filter((other) => other.shape === shape).at(-1 - CONTEXT_TURNS_PER_SHAPE);
  if (!omittedTurn) return;
  window.contextTurns = window.contextTurns.filter((other) => other !== omittedTurn);
  for (const spanId of omittedTurn.scope.voteScope!.spanIds) window.settledSpans.set(spanId, true);
}

const createWindow = (settings: string): SessionWindow => ({
  settings,
  settledTurns: [],
  contextTurns: [],
  settledSpans: new Map(),
  sharedSpanIds: new Set(),
  settledUntil: 0n,
  scores: "",
  fragmentSeqs: [],
  revision: 0,
});

/** Settles the earlier turns of `assembled`, and caches the window for the trace's next analysis. */
export function advanceWindow(
  traceId: string,
  assembled: AssembledTrace & { window?: SessionWindow },
  settings: string,
  storedDigests: Set<string | null>,
): void {
  const { inputs, spans, trace } = assembled;
  const turns = listSettlingTurns(inputs, storedDigests);
  if (!assembled.window && turns.length === 0) return;
  const spanFragments = trace.fragments.filter(({ isLog }) => !isLog);
  if (spanFragments.some(({ project }) => project !== spanFragments[0]!.project)) return;
  const window = assembled.window ?? createWindow(settings);
  const stepsById = new Map(buildSteps(spans).map((step) => [step.span.spanId, step]));
  for (const turn of turns)
    settleTurn(
      window,
      turn,
      turn.location.spanIds.flatMap((id) => stepsById.get(id) ?? []),
    );
  const isInWindow = (fragment: DecodedFragment): boolean =>
    // These determine the trace's `receivedAt`, its `lastReceivedAt` and its revision.
    [spanFragments[0], spanFragments.at(-1), trace.fragments.at(-1)].includes(fragment) ||
    fragment.scores.length > 0 ||
    [...fragment.spans, ...fragment.messages].some(({ spanId }) => !window.settledSpans.get(spanId ?? ""));
  window.fragmentSeqs = trace.fragments.filter(isInWindow).map(({ seq }) => seq);
  window.revision = trace.fragments.at(-1)!.seq;
  window.scores = serializeScores(assembled, window.settledTurns);
  windows.set(traceId, window);
}
