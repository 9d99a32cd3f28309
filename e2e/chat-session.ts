import { REFUNDS, buildRagSpans, buildSpan, formatSpanId } from "./otlp";

const START_MS = 1_790_000_000_000;
const TURN_SPACING_MS = 2000;

export const getQuestion = (turn: number) => `When is the refund of order ${1000 + turn} paid?`;
/** The id of a turn's own span (1), of its retriever (2) or of its model call (3). */
export const getTurnSpanId = (turn: number, step = 1) => formatSpanId(turn * 10 + step);

/** The spans of turn `turn`, counted from 1, whose parent is span 1. `startMs` is when the turn began. */
export function createTurn(
  traceId: string,
  turn: number,
  { question = getQuestion(turn), answer = REFUNDS, startMs = START_MS + turn * TURN_SPACING_MS } = {},
) {
  const shiftTimestamp = (time: string) => String(BigInt(time) + BigInt(startMs - START_MS) * 1_000_000n);
  return buildRagSpans(traceId, { question, answer }).map((step, index) => ({
    ...step,
    spanId: getTurnSpanId(turn, index + 1),
    parentSpanId: index === 0 ? formatSpanId(1) : getTurnSpanId(turn),
    startTimeUnixNano: shiftTimestamp(step.startTimeUnixNano),
    endTimeUnixNano: shiftTimestamp(step.endTimeUnixNano),
  }));
}

export function createSessionRoot(traceId: string, input?: string) {
  const fields = { "openinference.span.kind": "CHAIN", "input.value": input, "session.id": "chat-1" };
  return buildSpan(traceId, 1, fields, { name: "session", endTimeUnixNano: `${START_MS + 3_600_000}000000` });
}
